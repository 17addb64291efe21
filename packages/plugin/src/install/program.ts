import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type Env, homeDirectory } from "@backtrail/schema/log";

const HANG_MS = 120_000;

/** The path of a program on PATH. Relative folders are passed over, so that a checkout cannot supply one. */
export function findProgram(name: string, env: Env): string | undefined {
  const endings = process.platform === "win32" ? (env.PATHEXT ?? ".EXE;.CMD").split(";") : [""];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Runs a program outside any project. Returns what it said if it failed. */
export async function failureOf(
  program: string,
  args: readonly string[],
  env: Env,
): Promise<string | undefined> {
  // `backtrail hook` loads this package too, and has no time for it.
  const { default: spawn } = await import("cross-spawn");
  const { status, error, stdout, stderr } = spawn.sync(program, args, {
    env,
    cwd: homeDirectory(env),
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: HANG_MS,
  });
  if (status === 0) return undefined;
  const said = error?.message ?? stripVTControlCharacters(`${stdout}${stderr}`).trim().slice(-1000);
  return said || `It ended with status ${status}.`;
}
