import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, extname, isAbsolute, join, resolve } from "node:path";
import type { Env } from "../log/directories.js";

/**
 * The absolute path of a program on `env`'s PATH, or null. A name with a folder in it is taken as it is.
 *
 * Given a bare name, Windows looks in the current folder first, and so does any system whose PATH has an empty or
 * relative entry. That folder is often a repository of someone else's, so only absolute entries count here.
 *
 * @param extensions - Tried on Windows. Only a shell starts a `.cmd`, so the default leaves it out.
 */
export function findProgram(name: string, env: Env, extensions = [".com", ".exe"]): string | null {
  const isWindows = process.platform === "win32";
  // A copy of Windows' environment has `Path`, and no longer ignores case.
  const key = isWindows ? Object.keys(env).findLast((each) => each.toUpperCase() === "PATH") : "PATH";
  const path = env.PATH ?? env[key ?? "PATH"] ?? (isWindows ? "" : "/usr/bin:/bin");
  const names = isWindows && !extname(name) ? extensions.map((extension) => name + extension) : [name];
  if (basename(name) !== name) return names.map((each) => resolve(each)).find(isProgram) ?? null;
  return (
    path
      .split(delimiter)
      .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
      .filter((folder) => isAbsolute(folder))
      .flatMap((folder) => names.map((each) => join(folder, each)))
      .find(isProgram) ?? null
  );
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
