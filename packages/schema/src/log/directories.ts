import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";

/** Environment variables, such as `process.env`. */
export type Env = Readonly<Record<string, string | undefined>>;

/** `HOME`, else `USERPROFILE`. The system is asked only when `env` has neither. */
export function homeDirectory(env: Env): string {
  return resolve(env.HOME || env.USERPROFILE || homedir());
}

/** The absolute path of the data folder: `BACKTRAIL_HOME`, else `~/.backtrail`. It may not exist yet. */
export function dataDirectory(env: Env): string {
  return env.BACKTRAIL_HOME
    ? resolve(expandHome(env.BACKTRAIL_HOME, env))
    : join(homeDirectory(env), ".backtrail");
}

/** Replaces a leading `~`, with forward slashes so that the result can be a glob. */
export function expandHome(path: string, env: Env): string {
  if (!/^~(?:$|[\\/])/.test(path)) return path;
  return homeDirectory(env).replaceAll(sep, "/").replace(/\/$/, "") + path.slice(1) || "/";
}
