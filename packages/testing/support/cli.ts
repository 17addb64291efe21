import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import type { Home } from "./home.js";

export { Home, temporaryHome } from "./home.js";
export { claude } from "./transcripts.js";

export const BIN = fileURLToPath(new URL("../../cli/dist/bin.js", import.meta.url));
/** Preloaded, it kills the CLI at the change that `KILL_AT` counts. */
export const KILLER = fileURLToPath(new URL("kill-at.cjs", import.meta.url));
export const isWindows = process.platform === "win32";

/** Starts a program in `home`, with none of this process's variables. */
export function launch(home: Home, file: string, args: string[], { env = {}, cwd = home.path } = {}) {
  return spawn(file, args, {
    cwd,
    env: { ...home.env, TZ: "UTC", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
}

export async function outcome(child) {
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}

/** Runs the built CLI. */
export function cli(home: Home, args: string[], options = {}) {
  return outcome(launch(home, process.execPath, [BIN, ...args], options));
}

/** On a slow machine, even a small history takes long enough to get a line of progress. */
export const withoutProgress = (stderr: string) => stderr.replace(/^[A-Z][a-z ]+: \d+% \(.*\n/gm, "");

/** What a successful command prints. */
export async function printed(home: Home, ...args: string[]) {
  const { status, stdout, stderr } = await cli(home, args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

export async function json(home: Home, ...args: string[]) {
  return JSON.parse(await printed(home, "--json", ...args));
}

/** Variables under which a shell finds `backtrail`, as after an install. */
export function installed(home: Home) {
  home.write("bin/backtrail", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  chmodSync(home.at("bin/backtrail"), 0o755);
  return { PATH: [home.at("bin"), dirname(process.execPath), process.env.PATH].join(delimiter) };
}

export function shell(home: Home, command: string) {
  return outcome(launch(home, "/bin/sh", ["-c", command], { env: installed(home) }));
}

/** The command that a reply ends with. */
export function lastCommand(reply: string) {
  return reply
    .trimEnd()
    .split("\n")
    .at(-1)
    .replace(/^.*?: /, "");
}
