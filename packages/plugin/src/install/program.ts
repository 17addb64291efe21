import { stripVTControlCharacters } from "node:util";
import { childEnvironment, type Env, homeDirectory } from "@backtrail/schema/log";

const HANG_MS = 120_000;

/** Runs a program outside any project. Returns what it said if it failed. */
export async function runClientProgram(
  program: string,
  args: readonly string[],
  env: Env,
): Promise<string | undefined> {
  // `backtrail hook` loads this package too, and has no time for it.
  const { default: spawn } = await import("cross-spawn");
  const { status, error, stdout, stderr } = spawn.sync(program, args, {
    env: childEnvironment(env),
    cwd: homeDirectory(env),
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: HANG_MS,
  });
  if (status === 0) return undefined;
  const said = error?.message ?? stripVTControlCharacters(`${stdout}${stderr}`).trim().slice(-1000);
  return said || `It ended with status ${status}.`;
}
