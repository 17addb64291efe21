#!/usr/bin/env node
import { loadProgram } from "./load-program.js";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(
    `backtrail: Node 20.19 or later is needed, and this is ${process.versions.node}. Upgrade Node.`,
  );
  process.exitCode = 1;
} else {
  const program = loadProgram();
  program.main(process.argv.slice(2), process.env).then((status) => {
    if (status === 0) program.saveCompiledCode(process.argv[2] ?? "");
    process.exitCode = status;
  });
}
