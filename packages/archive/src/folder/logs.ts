import { appendFileSync, closeSync, linkSync, mkdirSync, openSync, readFileSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BacktrailError, type BacktrailEvent, normalizeEvent, parseLine } from "@backtrail/schema";
import { isLaterVersion, readIfThere, removeFile, splitLines, writeAtomic } from "@backtrail/schema/files";
import { isLogHeader } from "@backtrail/schema/log";
import { piecesOf } from "./lines.js";

const LOG_FORMAT = 1;
/** Ends the second name that a log has while it is being replaced. */
export const REPLACED = ".replaced";
/** Long enough for a program that has just opened the old file to write its line. */
const GRACE_MS = 25;

/** The lines of a log, without its header and blank ones. */
export interface Log {
  revision: number;
  lines: string[];
}

/** Gives a line back, changes it, or drops it with null. */
export type LineFilter = (line: string) => string | null;

export function parseLog(bytes: Buffer | null, name: string): Log {
  const lines = (bytes ? splitLines(bytes) : []).map((line) => line.trim()).filter(Boolean);
  const header = parseLine(lines[0] ?? "");
  if (!isLogHeader(header)) return { revision: 0, lines };
  if (isLaterVersion(header.backtrail_log, LOG_FORMAT))
    throw new BacktrailError("newer_format", `${name} was written by a newer release. Upgrade Backtrail.`);
  return { revision: header.revision, lines: lines.slice(1) };
}

export function encodeLog({ revision, lines }: Log): Buffer {
  const header = revision > 0 ? [JSON.stringify({ backtrail_log: LOG_FORMAT, revision })] : [];
  return Buffer.concat([...header, ...lines].map((line) => Buffer.from(`${line}\n`)));
}

export function eventOf(line: string): BacktrailEvent | null {
  const record = parseLine(line);
  return typeof record === "string" ? null : normalizeEvent(record);
}

/** Lines under a key that masking does not change: the event's id, and how often that came before. */
export function keyed(lines: readonly string[]): Map<string, string> {
  const seen = new Map<string, number>();
  return new Map(
    lines.map((line) => {
      const id = eventOf(line)?.event_id ?? line;
      seen.set(id, (seen.get(id) ?? 0) + 1);
      return [`${seen.get(id)} ${id}`, line];
    }),
  );
}

export function filtered(lines: readonly string[], filter: LineFilter): string[] {
  return lines.flatMap((line) => piecesOf(line).map(filter).join("") || []);
}

export function isSameLines(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, at) => line === b[at]);
}

/**
 * Replaces a log while hooks may append to it. What they add to the old file meanwhile is carried over, through
 * `filter`. The old file keeps a second name until then, so that a kill loses nothing either.
 *
 * @param change - Returns the new content, or null to leave the file alone.
 * @returns The new file as it was written, if one was.
 */
export async function replaceLog(
  path: string,
  filter: LineFilter,
  change: (log: Log) => Log | null | Promise<Log | null>,
): Promise<Stats | null> {
  recoverLog(path, filter);
  // A hook may create the file at any moment, so one that is not there is made first.
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, "", { mode: 0o600 });
  const read = readFileSync(path);
  const next = await change(parseLog(read, path));
  if (!next) return null;
  const old = keepOldFile(path);
  try {
    const written = writeAtomic(path, encodeLog(next));
    await sleep(GRACE_MS);
    append(path, filtered(parseLog(old.read().subarray(read.length), path).lines, filter));
    removeFile(path + REPLACED);
    return written;
  } finally {
    old.close();
  }
}

/** Keeps a way to a file that is about to be replaced. Windows refuses to replace one that is open. */
function keepOldFile(path: string): { read(): Buffer; close(): void } {
  try {
    linkSync(path, path + REPLACED);
    return { read: () => readFileSync(path + REPLACED), close() {} };
  } catch {
    // Some file systems have no hard links.
  }
  if (process.platform === "win32") {
    const bytes = readFileSync(path);
    return { read: () => bytes, close() {} };
  }
  const descriptor = openSync(path, "r");
  return { read: () => readFileSync(descriptor), close: () => closeSync(descriptor) };
}

/** Finishes a replacement that was cut short. */
export function recoverLog(path: string, filter: LineFilter): void {
  const old = readIfThere(path + REPLACED);
  if (!old) return;
  const present = keyed(parseLog(readIfThere(path), path).lines);
  const missing = [...keyed(parseLog(old, path).lines)].flatMap(([key, line]) =>
    present.has(key) ? [] : line,
  );
  append(path, filtered(missing, filter).filter(eventOf));
  removeFile(path + REPLACED);
}

function append(path: string, lines: readonly string[]): void {
  if (lines.length > 0) appendFileSync(path, `\n${lines.join("\n")}\n`, { mode: 0o600 });
}
