import { dirname } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { parseTraces } from "../forget/traces.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile, type StoredFrame } from "../frames/archive-file.js";
import { encodeLog, everyLine, isWhole, parseLog } from "./logs.js";
import { kindOf, TRACE_LOG } from "./names.js";

const FORMATS: readonly unknown[] = ["lines", "json", "text", "binary"];
/** Some tools give a file its full size first, and fill it in as they copy. */
const UNFILLED = Buffer.alloc(8);

/**
 * Judges a file that comes from elsewhere.
 *
 * @param name - Its path in a data folder.
 * @param shown - What errors call it.
 * @param isThorough - Also unpack it.
 * @throws `BacktrailError` `newer_format`.
 */
export function inspect(
  name: string,
  bytes: Buffer,
  shown: string,
  isThorough: boolean,
): ArchiveFile["state"] {
  const kind = kindOf(name);
  if (kind === "archive") {
    const file = ArchiveFile.parse(bytes, shown);
    if (!file.frames.every((frame) => isSound(name, frame, isThorough))) return "damaged";
    return file.state === "damaged" && bytes.subarray(-UNFILLED.length).equals(UNFILLED)
      ? "unfinished"
      : file.state;
  }
  const log = parseLog(bytes, shown);
  if (bytes.at(-1) !== 10) return "unfinished";
  if (kind === "tombstones") return areTombstones(name, bytes, shown) ? "whole" : "damaged";
  return everyLine(log, isWhole) ? "whole" : "damaged";
}

/** What can be trusted of a file that is damaged or unfinished. Null when nothing can. */
export function soundPart(name: string, bytes: Buffer): Buffer | null {
  const kind = kindOf(name);
  if (kind === "archive") {
    const { revision, frames } = ArchiveFile.parse(bytes, name);
    const intact = frames.filter(({ type }) => type !== "damaged");
    const isTrusted = intact.length > 0 && intact.every((frame) => isSound(name, frame, true));
    return isTrusted ? new ArchiveFile(revision, intact).encode() : null;
  }
  if (kind === "label") return null;
  const { revision, lines } = parseLog(bytes, name);
  const sound = [...lines].filter((line) =>
    kind === "tombstones" ? areTombstones(name, Buffer.from(line), name) : isWhole(line),
  );
  return sound.length > 0 ? encodeLog({ revision, lines: sound }) : null;
}

function areTombstones(name: string, bytes: Buffer, shown: string): boolean {
  try {
    (name.endsWith(TRACE_LOG) ? parseTraces : Tombstones.parse)(String(bytes), shown);
    return true;
  } catch (error) {
    if (error instanceof BacktrailError && error.code === "damaged_file") return false;
    throw error;
  }
}

/** A checksum shows only that a frame is as it was written, and not that Backtrail wrote it. */
function isSound(name: string, frame: StoredFrame, isThorough: boolean): boolean {
  const areStrings = (...values: unknown[]) => values.every((value) => typeof value === "string");
  if (frame.type === "stream") {
    const { provider, sessionId, role, format, sourcePath, origin } = frame.descriptor;
    if (!areStrings(provider, sessionId, role, sourcePath) || !FORMATS.includes(format)) return false;
    if (origin !== null && !areStrings(origin?.cwd, origin?.root, origin?.project, origin?.projectId))
      return false;
    const expected = new Archive("").fileFor("machine", { provider, sessionId }, role).replace(/\.bta$/, "");
    const actual = name.replace(/^archive\/[^/]+/, "machine").replace(/(?:\+\d+)?\.bta$/, "");
    // A name that is too long is shortened together with the number of its copy.
    const isNamed =
      actual === expected || (/~[\da-f]+$/.test(actual) && dirname(actual) === dirname(expected));
    return isNamed && !role.split(/[/\\]/).includes("..");
  }
  if (frame.type !== "data") return true;
  const { generation, line, sourceBytes, modifiedAt, cursor, oversized = [] } = frame.descriptor;
  const counts = [generation, line, sourceBytes, cursor?.offset, cursor?.line];
  if (!counts.every((count) => Number.isSafeInteger(count) && count >= 0)) return false;
  if (!Number.isFinite(modifiedAt) || !Array.isArray(oversized) || !areStrings(cursor.check)) return false;
  try {
    if (isThorough) frame.content();
    return true;
  } catch (error) {
    if (error instanceof BacktrailError && error.code !== "damaged_file") throw error;
    return false;
  }
}
