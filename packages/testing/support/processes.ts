import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Home } from "./home.js";

const child = fileURLToPath(new URL("child.mjs", import.meta.url));

/** Permissions do not bind root, so its tests run as `nobody`. */
const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

/** False on Windows, and where root keeps Node or this checkout to itself. */
export const hasUnprivilegedUser =
  process.platform !== "win32" &&
  spawnSync(process.execPath, ["--check", child], { ...UNPRIVILEGED, env: {} }).status === 0;

/**
 * Makes calls such as `["search", "word"]` in a process of its own. A call that fails gives its error.
 *
 * @param options - `killAfter` and `abortAfter` end a refresh once that share of its bytes is in.
 */
export function runApart(home: Home, calls, { isUnprivileged = false, ...options } = {}) {
  const { stdout, stderr, signal } = spawnSync(
    process.execPath,
    [child, JSON.stringify({ calls, ...options })],
    {
      ...(isUnprivileged && UNPRIVILEGED),
      env: home.env,
      cwd: home.path,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    },
  );
  if (stderr) throw new Error(stderr);
  return signal ? { signal } : JSON.parse(stdout);
}

const everythingIn = (folder: string) => [
  folder,
  ...readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
];

/** Gives the home to the unprivileged user, who may read `folder` but not write to it. */
export function makeReadOnly(home: Home, folder: string) {
  if (UNPRIVILEGED.uid)
    for (const path of everythingIn(home.path)) chownSync(path, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
  const paths = everythingIn(folder);
  for (const path of paths) chmodSync(path, statSync(path).isDirectory() ? 0o500 : 0o400);
  onTestFinished(() => {
    for (const path of paths) chmodSync(path, 0o700);
  });
}
