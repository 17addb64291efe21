import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

const NOTICE = "// Compiled from ../../kernel by `npm run build:kernel`. Do not edit.";

async function compile(...flags) {
  let binary;
  const { error, stderr } = await asc.main(
    [
      ...["index.ts", "--baseDir", fileURLToPath(new URL(".", import.meta.url)), "--outFile", "kernel.wasm"],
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

/** The text of each generated file in src/kernel, by its name. */
export async function compileKernel() {
  // Views of a shared memory stay valid when it grows.
  const binary = await compile("--sharedMemory", "--enable", "threads", "--maximumMemory", "32767");
  const lines = Buffer.from(binary)
    .toString("base64")
    .match(/.{1,100}/g);
  const plain = await compile("--disable", "nontrapping-f2i,bulk-memory,sign-extension");
  const script = binaryen
    .readBinary(plain)
    .emitAsmjs()
    .replace(/^(?:import|export) .*$|^var retasmFunc[\s\S]*/gm, "")
    .replace(/^\s+/gm, "");
  return {
    "binary.ts": `${NOTICE}\nexport const KERNEL = \`\n${lines.join("\n")}\n\`;\n`,
    "script.ts": `${NOTICE}\nexport const SCRIPT = \`\n${script}return asmFunc(imports);\n\`;\n`,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(await compileKernel()))
    writeFileSync(new URL(`../src/kernel/${name}`, import.meta.url), text);
}
