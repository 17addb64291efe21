import { existsSync } from "node:fs";
import { join } from "node:path";
import { childEnvironment, dataDirectory } from "@backtrail/schema/log";
import type { HookRun } from "./hook-run.js";
import { fieldsOf, stringField } from "./report.js";

/** The context that config.json asks for. Empty for none. */
export function sessionContext({ report, env, config, timeLeft }: HookRun, cli: string): string {
  const { sessionId, cwd, fields } = report;
  const { recent, focus, instructions, rules } = config.sessionStart;
  const source = fields.source === "new" ? "startup" : (stringField(fields.source) ?? "startup");
  if (!cwd || !(rules || (source === "compact" ? instructions : recent || focus))) return "";

  // A process of its own can be stopped at the deadline, whatever it is doing.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const flags = ["--deliver", "--json", `--cwd=${cwd}`, `--source=${source}`, `--session=${sessionId}`];
  // A first index takes longer than a session should wait.
  if (!existsSync(join(dataDirectory(env), "index", "index.db"))) flags.push("--no-refresh");
  const { stdout, status, error } = spawnSync(process.execPath, [cli, "session-start", ...flags], {
    env: childEnvironment(env),
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: timeLeft(),
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  const answer = fieldsOf(!error && stdout.startsWith("{") && JSON.parse(stdout));
  if (status !== 0)
    throw new Error(`No context was given: ${error?.message ?? answer.error ?? `status ${status}`}`);
  return stringField(answer.text) ?? "";
}
