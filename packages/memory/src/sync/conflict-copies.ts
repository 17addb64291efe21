import { dirname } from "node:path";
import { Archive } from "@backtrail/store";
import { ArchiveFile } from "@backtrail/store/internal";
import { descriptorOf } from "./duplicates.js";
import { kindOf } from "./names.js";

/** Sharing tools keep the start of a name: `main (1).bta`, `2026-03.sync-conflict-….jsonl`, `audit-LAPTOP.jsonl`. */
const LOG_COPY = /^(\d{4}-\d\d|audit|tombstones|traces|other-[\da-f]{16}).*\.jsonl/;

/** Whether a file that Backtrail did not name may be a copy of an archive file or a log. Hidden ones are a tool's own. */
export function mayBeCopy(name: string): boolean {
  return /\.(?:bta|jsonl)/.test(name) && !name.includes("/.");
}

/**
 * The name of the file that a conflict copy was made from. Null when that cannot be told.
 *
 * @param shown - What errors call it.
 */
export function originalOf(name: string, bytes: Buffer, shown: string): string | null {
  const [top, folder = "", ...below] = name.split("/");
  const [machine] = /^[\w-]+/.exec(folder) ?? [];
  if (!machine || below.length === 0) return null;
  if (top === "events") {
    const [, log] = LOG_COPY.exec(below.join("/")) ?? [];
    return log ? `events/${machine}/${log}.jsonl` : null;
  }
  const stream = descriptorOf(ArchiveFile.parse(bytes, shown));
  if (!stream || ![stream.provider, stream.sessionId, stream.role].every((each) => typeof each === "string"))
    return null;
  const original = `archive/${new Archive("").fileFor(machine, stream, stream.role)}`;
  return kindOf(original) ? original : null;
}

/** Whether an archive file's name is its stream's with something added, as in `main-laptop.bta`. */
export function isRenamedCopy(name: string, bytes: Buffer, shown: string): boolean {
  const original = kindOf(name) === "archive" ? originalOf(name, bytes, shown) : null;
  if (!original || dirname(original) !== dirname(name)) return false;
  const stem = original.slice(0, -".bta".length);
  return name.startsWith(stem) && /^[-._~].*\.bta$/.test(name.slice(stem.length));
}
