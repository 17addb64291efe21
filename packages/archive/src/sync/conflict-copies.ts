import { dirname } from "node:path";
import { DRAFT } from "@backtrail/schema/files";
import { soundPart } from "../folder/inspect.js";
import { kindOf } from "../folder/names.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { spareName } from "../merge/duplicates.js";
import type { Intake } from "../merge/intake.js";

/** Sharing tools keep the start of a name: `main (1).bta`, `2026-03.sync-conflict-….jsonl`, `audit-LAPTOP.jsonl`. */
const LOG_COPY = /^(\d{4}-\d\d|audit|tombstones|traces|other-[\da-f]{16}).*\.jsonl/;

/** Stands for the original of a log whose name tells none. Such a log is cleaned, and not taken in. */
const UNKNOWN_LOG = "events/unknown.jsonl";

/** The files of a shared folder that may be conflict copies. Hidden files are the sharing tool's own. */
export function possibleCopies(names: readonly string[], strangers: readonly string[]): string[] {
  // A copy of the tombstones may have a name that an ordinary log could have.
  const misnamed = names.filter((name) => /^events\/.*\/(?:tombstones|traces)(?!\.jsonl$)[^/]*$/.test(name));
  return [...strangers, ...misnamed].filter(
    (name) => /\.(?:bta|jsonl)/.test(name) && !name.includes("/.") && !name.endsWith(DRAFT),
  );
}

/**
 * The name of the file that a conflict copy was made from. Null when it is no archive file after all.
 *
 * @param shown - What errors call it.
 */
export function originalOf(name: string, bytes: Buffer, shown: string): string | null {
  const [top, folder = "", ...below] = name.split("/");
  const [machine] = /^[\w-]+/.exec(folder) ?? [];
  if (top === "events") {
    const [, log] = LOG_COPY.exec(below.join("/")) ?? [];
    return machine && log ? `events/${machine}/${log}.jsonl` : UNKNOWN_LOG;
  }
  if (!machine) return null;
  const { stream } = ArchiveFile.parse(bytes, shown);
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

/**
 * Takes in what a conflict copy adds to its original. `reply` is what the copy should hold once all that is forgotten
 * is out of it, if that differs. Otherwise the file is the user's to delete.
 */
export async function takeConflictCopy(
  intake: Intake,
  original: string,
  bytes: Buffer,
  isWanted: (sound: Buffer) => boolean,
): Promise<{ received?: string; reply: Buffer | "remove" | null }> {
  if (intake.isForgotten(original) || intake.holdsOnlyForgotten(original, bytes)) return { reply: "remove" };
  const reply = intake.cleanedFile(original, bytes);
  const sound = original === UNKNOWN_LOG ? null : soundPart(original, bytes);
  if (!sound || !isWanted(sound)) return { reply };
  const name = kindOf(original) === "archive" ? spareName(original, sound) : original;
  return (await intake.take(name, sound)).written ? { received: name, reply } : { reply };
}
