import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathsIn, readIfThere, removeFile, statOf } from "@backtrail/schema/files";
import { dataDirectory, type Env, Tombstones } from "@backtrail/schema/log";
import type { HookRun } from "../hook-run.js";

const KEPT_MS = 30 * 86_400_000;

const folderOf = (env: Env) => join(dataDirectory(env), "state", "hints");

/** A file of one session. `forget` finds it by the id in its name. */
export function sessionFile(env: Env, sessionId: string, role: string): string {
  return join(folderOf(env), `${`${sessionId}.${role}`.replace(/[^\w.-]/g, "_").slice(0, 200)}.jsonl`);
}

/** Appends in one write. Each line has the fields by which `forget` knows it, and what is forgotten is not written. */
export function appendRecords(
  { env, report, project }: HookRun,
  file: string,
  records: readonly object[],
): void {
  if (records.length === 0) return;
  const envelope = {
    timestamp: new Date().toISOString(),
    session_id: report.sessionId,
    project: project?.project,
    project_id: project?.projectId,
  };
  const tombstones = Tombstones.read(env);
  if (tombstones.coversEvent({ ...envelope, event_id: "", type: "state" })) return;
  // A line starts with a newline, in case the last one was cut short.
  const lines = records.map(
    (record) => `\n${tombstones.maskJson(JSON.stringify({ ...envelope, ...record }))}`,
  );
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  appendFileSync(file, lines.join(""), { mode: 0o600 });
}

export function readRecords<Shape>(file: string): Shape[] {
  return recordsIn(`${readIfThere(file) ?? ""}`.split("\n"));
}

/** A line that was cut short is passed over. */
export function recordsIn<Shape>(lines: readonly string[]): Shape[] {
  return lines.flatMap((line) => {
    try {
      return line.startsWith("{") ? JSON.parse(line) : [];
    } catch {
      return [];
    }
  });
}

/** Deletes the files of sessions that have long been silent. */
export function removeOldSessionFiles(env: Env): void {
  for (const file of pathsIn(folderOf(env)))
    if ((statOf(file)?.mtimeMs ?? Infinity) < Date.now() - KEPT_MS) removeFile(file);
}
