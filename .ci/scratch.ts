import { chmodSync, mkdtempSync, readFileSync, rmSync, statfsSync } from "node:fs";

const IN_MEMORY = "/dev/shm";
const NEEDED_BYTES = 2 ** 32;

/** Containers often make it small, or forbid running programs from it. */
function isUsable() {
  if (process.platform !== "linux") return false;
  const mount = readFileSync("/proc/mounts", "utf8")
    .split("\n")
    .findLast((line) => line.includes(` ${IN_MEMORY} tmpfs rw`));
  if (!mount || mount.includes("noexec")) return false;
  const { bavail, bsize } = statfsSync(IN_MEMORY);
  return bavail * bsize >= NEEDED_BYTES;
}

/**
 * vitest's global setup. It keeps temporary homes in memory where it can, since a small test otherwise spends half
 * of its time waiting for the disk. Set TMPDIR to choose the place yourself.
 */
export function setup() {
  if (process.env.TMPDIR || !isUsable()) return;
  const folder = mkdtempSync(`${IN_MEMORY}/backtrail-`);
  // Some tests start Node as a user without privileges.
  chmodSync(folder, 0o755);
  process.env.TMPDIR = folder;
  return () => {
    delete process.env.TMPDIR;
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
}
