// Preloaded into the CLI: kills it just before its nth change to a file, or prints how many changes it made.
const fs = require("node:fs");

const limit = Number(process.env.KILL_AT);
let changes = 0;
for (const name of ["appendFileSync", "linkSync", "mkdirSync", "renameSync", "rmSync", "writeFileSync", "writeSync"]) {
  const original = fs[name];
  fs[name] = (...values) => {
    if (++changes === limit) process.kill(process.pid, "SIGKILL");
    return original(...values);
  };
}
process.on("exit", () => process.stderr.write(`changes: ${changes}\n`));
