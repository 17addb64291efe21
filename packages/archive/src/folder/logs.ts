import { closeSync, openSync } from "node:fs";
import { BacktrailError, type BacktrailEvent, normalizeEvent, parseLine } from "@backtrail/schema";
import { isLaterVersion, splitLines, statOf } from "@backtrail/schema/files";
import { isLogHeader } from "@backtrail/schema/log";
import { type ReadAt, readerOf } from "../frames/read.js";
import { piecesOf } from "./lines.js";

const LOG_FORMAT = 1;
const CHUNK_BYTES = 64 * 1024;

/** The lines of a log, without its header and blank ones. They can be gone through again, and are never all held. */
export interface Log {
  revision: number;
  lines: Iterable<string>;
}

/** Gives a line back, changes it, or drops it with null. */
export type LineFilter = (line: string) => string | null;

/** Which lines of a log to read. */
export interface LogRange {
  /** Offsets in bytes. */
  from?: number;
  to?: number;
  /** Is shown a run of whole lines, which is skipped unless it returns true. */
  mayMatter?: (bytes: Buffer) => boolean;
}

/** The log that these bytes hold. */
export function parseLog(bytes: Buffer | null, name: string): Log {
  const readAt: ReadAt = (offset, length) => bytes?.subarray(offset, offset + length) ?? Buffer.alloc(0);
  return logOf(name, (from, to) => chunksOf(readAt, from, to), {});
}

/** A log on disk, up to its present end. One that is not there is empty. */
export function readLog(path: string, range: LogRange = {}): Log {
  const size = statOf(path)?.size ?? 0;
  function* chunks(from: number, to: number) {
    if (size === 0) return;
    const descriptor = openSync(path, "r");
    try {
      yield* chunksOf(readerOf(descriptor), from, Math.min(to, size));
    } finally {
      closeSync(descriptor);
    }
  }
  return logOf(path, chunks, range);
}

function logOf(
  name: string,
  chunks: (from: number, to: number) => Iterable<Buffer>,
  { from = 0, to = Infinity, mayMatter }: LogRange,
): Log {
  const linesOf = (chunk: Buffer) => splitLines(chunk).flatMap((line) => line.trim() || []);
  const [start] = chunks(0, Infinity);
  const [first = ""] = start ? linesOf(start) : [];
  const header = parseLine(first);
  const hasHeader = isLogHeader(header);
  if (hasHeader && isLaterVersion(header.backtrail_log, LOG_FORMAT))
    throw new BacktrailError("newer_format", `${name} was written by a newer release. Upgrade Backtrail.`);
  const lines = repeatable(function* () {
    for (const chunk of chunks(from, to))
      if (mayMatter?.(chunk) ?? true)
        for (const line of linesOf(chunk)) if (!hasHeader || line !== first) yield line;
  });
  return { revision: hasHeader ? header.revision : 0, lines };
}

/** Runs of whole lines. */
function* chunksOf(readAt: ReadAt, from: number, to: number): Generator<Buffer> {
  for (let offset = from, length = CHUNK_BYTES; offset < to; ) {
    const bytes = readAt(offset, Math.min(length, to - offset));
    if (bytes.length === 0) return;
    const end = bytes.length < length ? bytes.length : bytes.lastIndexOf(10) + 1;
    length = end > 0 ? CHUNK_BYTES : length * 4;
    if (end > 0) yield bytes.subarray(0, end);
    offset += end;
  }
}

/** What a generator yields, anew each time. */
export function repeatable<Item>(items: () => Iterator<Item>): Iterable<Item> {
  return { [Symbol.iterator]: items };
}

/** A log's bytes, in pieces. */
export function* logChunks({ revision, lines }: Log): Generator<Buffer> {
  let text = revision > 0 ? `${JSON.stringify({ backtrail_log: LOG_FORMAT, revision })}\n` : "";
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < CHUNK_BYTES) continue;
    yield Buffer.from(text);
    text = "";
  }
  if (text) yield Buffer.from(text);
}

export function encodeLog(log: Log): Buffer {
  return Buffer.concat([...logChunks(log)]);
}

export function eventOf(line: string): BacktrailEvent | null {
  const record = parseLine(line);
  return typeof record === "string" ? null : normalizeEvent(record);
}

export function isWhole(line: string): boolean {
  return parseLine(line) !== "invalid-json";
}

/** Makes the function that gives each next line a key that masking does not change: its id, and how often that came. */
export function lineKeys(): (line: string) => string {
  const seen = new Map<string, number>();
  return (line) => {
    const id = eventOf(line)?.event_id ?? line;
    const count = seen.get(id) ?? 0;
    seen.set(id, count + 1);
    return count === 0 ? id : `${id}\n${count}`;
  };
}

/** Empty when the filter drops the line. A damaged line is filtered a record at a time. */
export function filteredLine(line: string, filter: LineFilter): string {
  return piecesOf(line).map(filter).join("");
}

export function filtered(lines: Iterable<string>, filter: LineFilter): Iterable<string> {
  return repeatable(function* () {
    for (const line of lines) {
      const kept = filteredLine(line, filter);
      if (kept) yield kept;
    }
  });
}

export function everyLine({ lines }: Log, test: (line: string) => unknown): boolean {
  for (const line of lines) if (!test(line)) return false;
  return true;
}

export function isUnchangedBy(log: Log, filter: LineFilter): boolean {
  return everyLine(log, (line) => filteredLine(line, filter) === line);
}
