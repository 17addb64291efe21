import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

/** The text of src/kernel/binary.ts. */
export async function compileKernel() {
  let binary;
  const { error, stderr } = await asc.main(
    [
      ...["index.ts", "--baseDir", fileURLToPath(new URL(".", import.meta.url)), "--outFile", "kernel.wasm"],
      ...["-O3", "--noAssert", "--runtime", "stub", "--use", "abort=", "--noExportMemory"],
      // Views of a shared memory stay valid when it grows.
      ...["--importMemory", "--sharedMemory", "--enable", "threads", "--maximumMemory", "32767"],
    ],
    {
      writeFile(_, contents) {
        binary = contents;
      },
    },
  );
  if (error) throw new Error(`${stderr}`);
  const lines = Buffer.from(binary)
    .toString("base64")
    .match(/.{1,100}/g);
  return `// Compiled from ../../kernel by \`npm run build:kernel\`. Do not edit.\nexport const KERNEL = \`\n${lines.join("\n")}\n\`;\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(new URL("../src/kernel/binary.ts", import.meta.url), await compileKernel());
}
