#!/usr/bin/env node
import { runProgram } from "./launch/load-program.js";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(
    `backtrail: Node 20.19 or later is needed, and this is ${process.versions.node}. Upgrade Node.`,
  );
  process.exitCode = 1;
} else {
  runProgram(process.argv.slice(2), process.env).then((status) => {
    process.exitCode = status;
  });
}
