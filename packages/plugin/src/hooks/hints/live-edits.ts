import { join, posix } from "node:path";
import { absolutePath, COLLISION_MS, type Intent, type LiveEdit } from "@backtrail/activity/hints";
import { type BacktrailEvent, formatRef } from "@backtrail/schema";
import { removeFile } from "@backtrail/schema/files";
import { createRedactor, dataDirectory, type Env, machineOf, Tombstones } from "@backtrail/schema/log";
import type { HookRun } from "../hook-run.js";
import { tailOf } from "../tail.js";
import { appendRecords, readRecords, recordsIn, sessionFile } from "./session-files.js";

/** Some two thousand events. */
const LOG_BYTES = 2 ** 20;
const DOING_CHARACTERS = 200;
const MASKED_CHARACTERS = 20_000;

/** Keeps the start of a session's latest request, so that other sessions can be told what it is doing. */
export async function noteDoing(hookRun: HookRun, prompt: string): Promise<void> {
  const { taskAfter } = await import("./search.js");
  const { env, config, report } = hookRun;
  // Masking comes before cutting, since half a secret is not recognised.
  const masked = Tombstones.read(env).mask(
    createRedactor(config.redaction).redact(prompt.slice(0, MASKED_CHARACTERS)),
  );
  const doing = taskAfter(doingOf(env, report.sessionId), masked);
  const file = sessionFile(env, report.sessionId, "doing");
  removeFile(file);
  appendRecords(hookRun, file, [{ doing: doing.slice(0, DOING_CHARACTERS).toWellFormed() }]);
}

function doingOf(env: Env, sessionId: string): string {
  return readRecords<{ doing?: string }>(sessionFile(env, sessionId, "doing"))[0]?.doing ?? "";
}

/** The changes that other sessions' hooks have lately logged to the files of a call. */
export function liveEdits({ env, report }: HookRun, { files }: Intent): LiveEdit[] {
  if (files.length === 0) return [];
  const folder = join(dataDirectory(env), "events", machineOf(env).id);
  const months = [Date.now() - COLLISION_MS, Date.now()].map((time) =>
    new Date(time).toISOString().slice(0, 7),
  );
  const log = Buffer.concat(
    [...new Set(months)].map((month) => tailOf(join(folder, `${month}.jsonl`), LOG_BYTES)),
  );
  const timeOf = ({ timestamp }: BacktrailEvent) => Date.parse(timestamp ?? "");

  return files.flatMap(({ path }) => {
    const latest = new Map<string, BacktrailEvent>();
    for (const event of eventsWith(
      log,
      `${JSON.stringify(posix.basename(path)).slice(1)}`,
      report.sessionId,
    )) {
      const { type, session_id: sessionId, files: changed, cwd = "" } = event;
      const isOfFile = [changed].flat().some((each) => absolutePath(`${each}`, cwd) === path);
      if (type === "tool_file_edit" && sessionId && isOfFile && timeOf(event) >= Date.now() - COLLISION_MS)
        latest.set(sessionId, event);
    }
    return [...latest].map(([sessionId, edit]) => {
      const end = eventsWith(log, '"milestone_session_end', report.sessionId).findLast(
        (event) => event.session_id === sessionId && timeOf(event) >= timeOf(edit),
      );
      return {
        sessionId,
        provider: edit.provider ?? "",
        path,
        time: timeOf(edit),
        doing: doingOf(env, sessionId),
        ref: formatRef({ type: "session", sessionId, location: null, anchor: null }),
        endedAt: end && timeOf(end),
      };
    });
  });
}

/** The events whose lines hold a text, without those of one session. Parsing all would take longer than a hook may. */
function eventsWith(log: Buffer, text: string, ownId: string): BacktrailEvent[] {
  const lines: string[] = [];
  for (let at = log.indexOf(text); at >= 0; ) {
    const end = log.indexOf("\n", at) + 1 || log.length;
    lines.push(log.toString("utf8", log.lastIndexOf("\n", at) + 1, end));
    at = log.indexOf(text, end);
  }
  return recordsIn(lines.filter((line) => !line.includes(`"session_id":${JSON.stringify(ownId)}`)));
}
