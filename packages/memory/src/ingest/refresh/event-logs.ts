import { join, sep } from "node:path";
import { readLines, type TranscriptRecord } from "@backtrail/adapters";
import { isTombstoneLog, MachineLabels, readLog } from "@backtrail/archive";
import { BacktrailError, type BacktrailEvent, normalizeEvent, parseRecords } from "@backtrail/schema";
import { isLaterVersion, statOf } from "@backtrail/schema/files";
import { isLogHeader } from "@backtrail/schema/log";
import type { IndexWriter } from "@backtrail/store";
import type { EventCursors, RefreshNotes } from "../../core/notes.js";
import { printableDeep } from "../../core/parts/text.js";
import type { Tools } from "../tools.js";
import type { Survey } from "./survey.js";

const EVENT_FORMAT = 1;
const WRITTEN_ID = /"(?:event_)?id"\s*:\s*"?([\w.:-]+)/g;

type EventWriter = Pick<IndexWriter, "addEvent" | "skipEvent">;
type EventTools = Omit<Tools, "isExcluded"> & { isExcluded(event: BacktrailEvent): boolean };

/** Indexes what is new in the event logs. When one was rewritten or removed, all are read again. */
export function indexEventLogs(
  tools: EventTools,
  writer: IndexWriter,
  survey: Survey,
  { events: saved, pending }: RefreshNotes,
): EventCursors {
  const changed = survey.files.flatMap(({ root, path, segments }) =>
    root.provider === null && !isTombstoneLog(segments) ? path : [],
  );
  const all = [...new Set([...Object.keys(saved), ...changed].sort())];
  const cursors = { ...saved };
  // The index in a copy of a data folder still names the original's logs.
  const isThere = (path: string) => path.startsWith(join(tools.setup.data, "events", sep)) && statOf(path);
  const lostOne = survey.lostEventLog || !Object.keys(saved).every(isThere);
  if (!lostOne && pending?.eventIds.length) indexAgain(tools, writer, saved, pending.eventIds);
  if (!lostOne && (pending ? all : changed).every((path) => indexLog(tools, writer, survey, path, cursors)))
    return cursors;
  writer.clearEvents();
  const fresh: EventCursors = {};
  for (const path of all) if (isThere(path)) indexLog(tools, writer, survey, path, fresh);
  return fresh;
}

/** Indexes what the lines that were read before say of these events now. */
function indexAgain(
  tools: EventTools,
  writer: IndexWriter,
  cursors: EventCursors,
  eventIds: readonly string[],
): void {
  const ids = new Set(eventIds);
  const mayMatter = (bytes: Buffer) =>
    [...bytes.toString("latin1").matchAll(WRITTEN_ID)].some(([, id = ""]) => ids.has(id));
  const range = eventIds.every((id) => /^[\w.:-]+$/.test(id)) ? { mayMatter } : {};
  const only: EventWriter = {
    addEvent: (event) => ids.has(event.event_id) && writer.addEvent(event),
    skipEvent() {},
  };
  for (const [path, { offset }] of Object.entries(cursors)) {
    const machine = new MachineLabels(tools.setup.data).ofOtherLog(path);
    for (const line of readLog(path, { ...range, to: offset }).lines)
      indexLine(tools, only, path, line, machine);
  }
}

/** False when the log no longer holds what was read of it. */
function indexLog(
  tools: EventTools,
  writer: IndexWriter,
  survey: Survey,
  path: string,
  cursors: EventCursors,
): boolean {
  const machine = new MachineLabels(tools.setup.data).ofOtherLog(path);
  try {
    for (const { lines, cursor, restarted } of readLines(path, cursors[path])) {
      if (restarted) return false;
      for (const line of lines) {
        if ("oversized" in line) writer.skipEvent("oversized-line");
        else indexLine(tools, writer, path, line.toString(), machine);
      }
      cursors[path] = cursor;
    }
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    survey.leaveOut(path, "unreadable", error.message);
  }
  return true;
}

function indexLine(
  tools: EventTools,
  writer: EventWriter,
  path: string,
  line: string,
  machine?: string,
): void {
  // Any program may append to a log, so its lines may not have been redacted.
  const masked = tools.forgetFilter.tombstones.maskJson(tools.redactor.redactJson(line));
  const { records, isDamaged } = parseRecords(masked);
  if (isDamaged) writer.skipEvent("invalid-event");
  for (const record of records) indexRecord(tools, writer, path, record, machine);
}

function indexRecord(
  tools: EventTools,
  writer: EventWriter,
  path: string,
  record: TranscriptRecord,
  machine?: string,
): void {
  if (isLogHeader(record)) {
    if (!isLaterVersion(record.backtrail_log, EVENT_FORMAT)) return;
    throw new BacktrailError("newer_format", `${path} was written by a newer release. Upgrade Backtrail.`);
  }
  const event = normalizeEvent(record);
  if (!event) writer.skipEvent("invalid-event");
  else if (tools.isExcluded(event)) writer.skipEvent("excluded-event");
  else if (!tools.forgetFilter.tombstones.coversEvent(event))
    writer.addEvent(printableDeep(machine ? { machine, ...event } : event));
}
