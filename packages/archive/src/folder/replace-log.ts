import {
  appendFileSync,
  closeSync,
  fstatSync,
  linkSync,
  mkdirSync,
  openSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { removeFile, statOf, writeAtomic } from "@backtrail/schema/files";
import { readerOf } from "../frames/read.js";
import { eventOf, filtered, type LineFilter, lineKeys, parseLog, readLog } from "./logs.js";

/** Ends the second name that a log has while it is being replaced. */
export const REPLACED = ".replaced";
/** Long enough for a program that has just opened the old file to write its line. */
const GRACE_MS = 25;

/**
 * Replaces a log while hooks may append to it. What they add to the old file meanwhile is carried over, through
 * `filter`. The old file keeps a second name until then, so that a kill loses nothing either.
 *
 * @param change - Is given the log's size, and returns the content that takes the place of those bytes, or null to
 * leave the file alone.
 * @returns The new file as it was written, if one was.
 */
export async function replaceLog(
  path: string,
  filter: LineFilter,
  change: (size: number) => Iterable<Buffer> | null | Promise<Iterable<Buffer> | null>,
): Promise<Stats | null> {
  recoverLog(path, filter);
  // A hook may create the file at any moment, so one that is not there is made first.
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, "", { mode: 0o600 });
  const { size } = statSync(path);
  const next = await change(size);
  if (!next) return null;
  const old = keepOldFile(path, size);
  try {
    const written = writeAtomic(path, next);
    await sleep(GRACE_MS);
    append(path, [...filtered(old.addedLines(), filter)]);
    removeFile(path + REPLACED);
    return written;
  } finally {
    old.close();
  }
}

/** Keeps a way to the lines beyond `from` of a file that is about to be replaced. Windows refuses to replace one that is open. */
function keepOldFile(path: string, from: number): { addedLines(): Iterable<string>; close(): void } {
  try {
    linkSync(path, path + REPLACED);
    return { addedLines: () => readLog(path + REPLACED, { from }).lines, close() {} };
  } catch {
    // Some file systems have no hard links.
  }
  if (process.platform === "win32") {
    const lines = [...readLog(path, { from }).lines];
    return { addedLines: () => lines, close() {} };
  }
  const descriptor = openSync(path, "r");
  const added = () => readerOf(descriptor)(from, Math.max(fstatSync(descriptor).size - from, 0));
  return { addedLines: () => parseLog(added(), path).lines, close: () => closeSync(descriptor) };
}

/** Finishes a replacement that was cut short. */
export function recoverLog(path: string, filter: LineFilter): void {
  if (!statOf(path + REPLACED)) return;
  const present = new Set(Array.from(readLog(path).lines, lineKeys()));
  const keyOf = lineKeys();
  const missing: string[] = [];
  for (const line of readLog(path + REPLACED).lines) if (!present.has(keyOf(line))) missing.push(line);
  append(path, [...filtered(missing, filter)].filter(eventOf));
  removeFile(path + REPLACED);
}

function append(path: string, lines: readonly string[]): void {
  if (lines.length > 0) appendFileSync(path, `\n${lines.join("\n")}\n`, { mode: 0o600 });
}
