import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";

/** Environment variables, such as `process.env`. */
export type Env = Readonly<Record<string, string | undefined>>;

/**
 * `HOME`, but on Windows `USERPROFILE`, where the clients keep their files whatever a shell sets `HOME` to.
 * Each stands in for the other, and the system is asked only when `env` has neither.
 */
export function homeDirectory(env: Env): string {
  // `{ ...process.env, HOME: folder }` means that folder on every system, and must not reach the real profile.
  const isRedirected = env.HOME !== process.env.HOME && env.USERPROFILE === process.env.USERPROFILE;
  const profile = process.platform === "win32" && !isRedirected && env.USERPROFILE;
  return resolve(profile || env.HOME || env.USERPROFILE || homedir());
}

/** `env` for a child process, so that it finds the same folders. Windows adds the real `USERPROFILE` if none is given. */
export function childEnvironment(env: Env): Env {
  return process.platform === "win32" ? { ...env, USERPROFILE: homeDirectory(env) } : { ...env };
}

/** The absolute path of the data folder: `BACKTRAIL_HOME`, else `~/.backtrail`. It may not exist yet. */
export function dataDirectory(env: Env): string {
  if (env.BACKTRAIL_HOME) return resolve(expandHome(env.BACKTRAIL_HOME, env));
  const usual = join(homeDirectory(env), ".backtrail");
  // Version 1 of the data folder may lie under `HOME` on Windows too, and its history must stay in reach.
  const underHome = env.HOME ? resolve(env.HOME, ".backtrail") : usual;
  return underHome !== usual && !existsSync(usual) && existsSync(underHome) ? underHome : usual;
}

/** Replaces a leading `~`, with forward slashes so that the result can be a glob. */
export function expandHome(path: string, env: Env): string {
  if (!/^~(?:$|[\\/])/.test(path)) return path;
  return homeDirectory(env).replaceAll(sep, "/").replace(/\/$/, "") + path.slice(1) || "/";
}
