// Preloaded into the CLI: kills it at its nth change to a file or a database, or prints how many changes it made.
const fs = require("node:fs");

const limit = Number(process.env.KILL_AT);
let changes = 0;

/** @param half - Makes the arguments for half of the change, which is then the last thing done. */
function count(owner, name, half) {
  const original = owner[name];
  owner[name] = function (...values) {
    if (++changes === limit) {
      const torn = half?.(...values);
      if (torn) original.apply(this, torn);
      process.kill(process.pid, "SIGKILL");
    }
    return original.apply(this, values);
  };
}

for (const name of ["ftruncateSync", "linkSync", "mkdirSync", "renameSync", "unlinkSync", "rmdirSync"])
  count(fs, name);
for (const name of ["appendFileSync", "writeFileSync"])
  count(fs, name, (file, data, options) => [file, data.slice(0, data.length >> 1), options]);
count(fs, "writeSync", (fd, bytes, offset, length, position) =>
  typeof position === "number" ? [fd, bytes, offset, length >> 1, position] : undefined,
);

// `exec` begins and commits every transaction, so half of these kills fall inside one.
if (Number.parseInt(process.versions.node, 10) >= 24)
  count(require("node:sqlite").DatabaseSync.prototype, "exec");
const { dlopen } = process;
process.dlopen = (module, ...values) => {
  dlopen(module, ...values);
  const { DatabaseSync } = module.exports;
  if (!DatabaseSync) return;
  module.exports = {
    ...module.exports,
    DatabaseSync: class extends DatabaseSync {
      constructor(...values) {
        super(...values);
        const own = { exec: this.exec };
        count(own, "exec");
        Object.defineProperty(this, "exec", { value: own.exec });
      }
    },
  };
};

process.on("exit", () => process.stderr.write(`changes: ${changes}\n`));
