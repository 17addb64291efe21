import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

const NOTICE = "// Compiled from ../../kernel by `npm run build:kernel`. Do not edit.";

async function compile(entry, ...flags) {
  let binary;
  const { error, stderr } = await asc.main(
    [
      ...[entry, "--baseDir", fileURLToPath(new URL(".", import.meta.url)), "--outFile", "kernel.wasm"],
      ...["-O3", "--noAssert", "--runtime", "stub", "--use", "abort=", "--noExportMemory", "--importMemory"],
      ...flags,
    ],
    {
      writeFile(_, contents) {
        binary = contents;
      },
    },
  );
  if (error) throw new Error(`${stderr}`);
  return binary;
}

/** The constants that hold one module, in WebAssembly and in JavaScript. */
async function compileModule(entry, name) {
  // Views of a shared memory stay valid when it grows.
  const binary = await compile(entry, "--sharedMemory", "--enable", "threads", "--maximumMemory", "32767");
  const lines = Buffer.from(binary)
    .toString("base64")
    .match(/.{1,100}/g);
  const plain = await compile(entry, "--disable", "nontrapping-f2i,bulk-memory,sign-extension");
  const script = binaryen
    .readBinary(plain)
    .emitAsmjs()
    .replace(/^(?:import|export) .*$|^var retasmFunc[\s\S]*/gm, "")
    .replace(/^\s+/gm, "");
  return {
    binary: `export const ${name} = \`\n${lines.join("\n")}\n\`;\n`,
    script: `export const ${name}_SCRIPT = \`\n${script}return asmFunc(imports);\n\`;\n`,
  };
}

/** The text of each generated file in src/kernel, by its name. */
export async function compileKernel() {
  const modules = [
    await compileModule("index.ts", "KERNEL"),
    await compileModule("indexer/index.ts", "INDEXER"),
  ];
  const textOf = (form) => `${NOTICE}\n${modules.map((module) => module[form]).join("")}`;
  return { "binary.ts": textOf("binary"), "script.ts": textOf("script") };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(await compileKernel()))
    writeFileSync(new URL(`../src/kernel/${name}`, import.meta.url), text);
}
