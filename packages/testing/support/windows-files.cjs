// Preloaded, it makes Linux refuse what Windows refuses: to replace, move or delete a file that is open, or a folder
// that holds one or is a working directory. Open files are read from /proc, so SQLite's count too, and those of this
// process's parent and children. Node processes that are started from here preload it as well.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { resolve } = require("node:path");

function attempt(step, otherwise) {
  try {
    return step();
  } catch {
    return otherwise;
  }
}

function heldLinks() {
  const children = attempt(() => fs.readFileSync(`/proc/self/task/${process.pid}/children`, "utf8"), "");
  return [process.pid, process.ppid, ...children.split(" ").filter(Boolean)].flatMap((pid) => [
    `/proc/${pid}/cwd`,
    ...attempt(() => fs.readdirSync(`/proc/${pid}/fd`), []).map((fd) => `/proc/${pid}/fd/${fd}`),
  ]);
}

function isHeld(path) {
  const stats = attempt(() => fs.lstatSync(path));
  if (!stats) return false;
  return heldLinks().some((link) => {
    const target = attempt(() => fs.readlinkSync(link), "");
    if (stats.isDirectory()) return `${target}/`.startsWith(`${resolve(String(path))}/`);
    if (stats.nlink === 1 && !target.endsWith(" (deleted)")) return target === resolve(String(path));
    const open = attempt(() => fs.statSync(link));
    return open?.ino === stats.ino && open.dev === stats.dev;
  });
}

/** Tests clean up with `rmSync`, which the product never calls. */
const isCleaningUp = { now: false };

/** Applies the rules to this process, and returns the function that lifts them. */
function emulateWindowsFiles() {
  const undo = [];
  const wrap = (owner, name, before) => {
    const original = owner[name];
    owner[name] = function (...values) {
      return before(values, () => original.apply(this, values));
    };
    undo.push(() => Object.assign(owner, { [name]: original }));
  };
  const refuse = (syscall, code) => (values, go) => {
    const path = !isCleaningUp.now && values.slice(0, syscall === "rename" ? 2 : 1).find(isHeld);
    if (!path) return go();
    throw Object.assign(new Error(`${code}: the file is in use, ${syscall} '${path}'`), {
      code,
      syscall,
      path,
    });
  };
  for (const [syscall, code] of Object.entries({ rename: "EPERM", unlink: "EBUSY", rmdir: "EBUSY" })) {
    wrap(fs, `${syscall}Sync`, refuse(syscall, code));
    wrap(fs.promises, syscall, async (values, go) => refuse(syscall, code)(values, go));
  }
  wrap(fs, "rmSync", (values, go) => {
    if (!values[1]?.recursive) return refuse("rm", "EBUSY")(values, go);
    isCleaningUp.now = true;
    try {
      return go();
    } finally {
      isCleaningUp.now = false;
    }
  });
  wrap(childProcess.ChildProcess.prototype, "spawn", ([options], go) => {
    if (options.file === process.execPath) options.args.splice(1, 0, "--require", __filename);
    return go();
  });
  syncBuiltinESMExports();
  return () => {
    for (const step of undo.reverse()) step();
    syncBuiltinESMExports();
  };
}

if (module.isPreloading) emulateWindowsFiles();
module.exports = { emulateWindowsFiles };
