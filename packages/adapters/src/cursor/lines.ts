// The client writes a transcript anew as it grows, and leaves out its directory and most times. These lines only grow.

import { statSync } from "node:fs";
import { parseRecords } from "@backtrail/schema";
import { isObject, objectOf } from "../parsing/fields.js";
import { readWhole } from "../reading/whole.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { textOf } from "./decode.js";
import { directoryOf, foldersOf } from "./directory.js";
import { textRecords } from "./text-format.js";
import { sentAt } from "./user-text.js";

/** A line about the session, and then the transcript's records, each message with its position and its prompt's time. */
export function transcriptLines(path: string, { role }: StreamIdentity): string[] {
  const entries = readEntries(path);
  if (entries.length === 0) return [];
  const agentId = role.startsWith("agent/") ? role.slice("agent/".length) : undefined;
  const messages: TranscriptRecord[] = [];
  let timestamp: string | undefined;
  let overview: unknown;
  const lines = entries.flatMap((entry) => {
    if (typeof entry === "string") return entry;
    if (entry.type === "metadata") overview = objectOf(entry.metadata).overview;
    // The next write takes this line away again, and the last reply shows as much.
    if (entry.type === "metadata" || (entry.type === "turn_ended" && entry.status === "success")) return [];
    if (entry.role === "user") timestamp = sentAt(textOf(entry)) ?? timestamp;
    const record = { timestamp, position: messages.length, agentId, ...entry };
    if (entry.role !== undefined) messages.push(record);
    return JSON.stringify(record);
  });
  const head = {
    type: "session",
    timestamp: messages[0]?.timestamp ?? begunAt(path),
    cwd: agentId === undefined ? directoryOf(path, messages) : undefined,
    overview,
  };
  return [JSON.stringify(head), ...lines];
}

/** Every folder of the window that the transcript at `path` was written in, if it had several. */
export function transcriptFolders(path: string): string[] {
  return foldersOf(path, () => readEntries(path).filter(isObject));
}

function readEntries(path: string): (TranscriptRecord | string)[] {
  const text = readWhole(path);
  const entries = path.endsWith(".txt") ? textRecords(text) : text.split("\n").flatMap(entriesOf);
  if (entries.length === 0 && text.trim() !== "")
    throw new Error(`${path} is no transcript of Cursor: it has no line "user:" or "assistant:".`);
  return entries;
}

/** A damaged line is passed on as it is, to be kept and reported. The last one may still be being written. */
function entriesOf(line: string, at: number, all: readonly string[]): (TranscriptRecord | string)[] {
  const { records, isDamaged } = parseRecords(line);
  return isDamaged && at < all.length - 1 ? [line] : records;
}

/** A copy is younger than its content, and some file systems keep no time of birth. */
function begunAt(path: string): string {
  const { birthtimeMs, mtimeMs } = statSync(path);
  return new Date(Math.min(birthtimeMs || mtimeMs, mtimeMs)).toISOString();
}
