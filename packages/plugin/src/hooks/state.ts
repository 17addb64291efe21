import { appendFileSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  createRedactor,
  dataDirectory,
  type Env,
  type RedactorOptions,
  Tombstones,
} from "@backtrail/schema/log";
import type { HookReport } from "./report.js";

const LOG_BYTES = 64 * 1024;
const MESSAGE_CHARACTERS = 1000;

/** The path of one of the hooks' own files, whose folder then exists. */
export function stateFile(env: Env, name: string): string {
  const folder = join(dataDirectory(env), "state", "hooks");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, name);
}

/** Makes an empty file, or renews its time. */
export function touch(env: Env, name: string): void {
  writeFileSync(stateFile(env, name), "", { mode: 0o600 });
}

/** Leaves one line in `state/hooks.log`. It never throws: there is nobody else to tell. */
export function logFailure(
  env: Env,
  error: unknown,
  {
    report,
    redaction,
  }: { report?: Pick<HookReport, "provider" | "event">; redaction?: RedactorOptions } = {},
): void {
  try {
    const said = `${report?.provider ?? "-"} ${report?.event || "-"} ${error instanceof Error ? error.message : error}`;
    const message = createRedactor(redaction).redact(said.slice(0, MESSAGE_CHARACTERS * 2));
    const line = Tombstones.read(env)
      .mask(message)
      .replace(/[^!-~\xa0-\uffff]+/g, " ")
      .slice(0, MESSAGE_CHARACTERS);
    const file = stateFile(env, "../hooks.log");
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= LOG_BYTES) renameSync(file, `${file}.1`);
    appendFileSync(file, `${new Date().toISOString()} ${line}\n`, { mode: 0o600 });
  } catch {
    // The data folder cannot be written, which `backtrail doctor` reports.
  }
}
