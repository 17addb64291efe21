import { parseLine } from "@backtrail/schema";
import { splitLines } from "@backtrail/schema/files";
import type { RestoredFile } from "../client.js";
import { readLines } from "../reading/lines.js";
import { fieldsOf } from "../restoring/editing.js";

// A Codex fork or revert copies nothing. Its first record points into another file, by ordinal and by byte.

export function lacking(files: readonly RestoredFile[]): string | undefined {
  return files.map(baseOf).find((id) => id !== undefined && !rolloutNamed(files, id));
}

/** The id of the rollout that a file continues, if any. */
function baseOf(file: RestoredFile): string | undefined {
  const id = pointerIn(firstLine(file)).base.thread_id;
  return typeof id === "string" ? id : undefined;
}

function rolloutNamed(files: readonly RestoredFile[], id: string | undefined): RestoredFile | undefined {
  return files.find(
    ({ sessionId, role }) => (role === "main" ? sessionId : role.replace(/^(?:main|agent)\//, "")) === id,
  );
}

/**
 * Points each file to where its base now ends, since masks are not as long as their secrets.
 *
 * @returns The files that the client has, and which therefore stay wrong.
 */
export function mend(files: readonly RestoredFile[]): RestoredFile[] {
  const stale: RestoredFile[] = [];
  const seen = new Set<RestoredFile>();
  const mendOne = (file: RestoredFile): void => {
    if (seen.has(file)) return;
    seen.add(file);
    const line = firstLine(file);
    const { record, base } = pointerIn(line);
    const target = rolloutNamed(files, baseOf(file));
    if (!target || typeof base.end_ordinal_exclusive !== "number" || !(file.content || target.content))
      return;
    // A new number in the base's own first record can change its length.
    mendOne(target);
    const offset = bytesBefore(target, base.end_ordinal_exclusive);
    if (offset === base.end_byte_offset) return;
    base.end_byte_offset = offset;
    if (!file.content) stale.push(file);
    else
      file.content = Buffer.concat([
        Buffer.from(JSON.stringify(record)),
        file.content.subarray(Buffer.byteLength(line)),
      ]);
  };
  files.forEach(mendOne);
  return stale;
}

function pointerIn(line: string) {
  const record = fieldsOf(parseLine(line));
  return { record, base: fieldsOf(fieldsOf(record.payload).history_base) };
}

function bytesBefore(file: RestoredFile, end: number): number {
  let [offset, found] = [0, 0];
  for (const line of linesOf(file)) {
    offset += Buffer.byteLength(line) + 1;
    const { ordinal } = fieldsOf(parseLine(line));
    if (typeof ordinal !== "number") continue;
    if (ordinal >= end) break;
    found = offset;
  }
  return found;
}

function firstLine(file: RestoredFile): string {
  if (file.content) return file.content.toString("utf8", 0, Math.max(file.content.indexOf(10), 0));
  const [line = ""] = linesOf(file);
  return line;
}

function* linesOf({ content, path }: RestoredFile): Generator<string> {
  if (content) yield* splitLines(content);
  else
    for (const { lines } of readLines(path))
      for (const line of lines) yield Buffer.isBuffer(line) ? line.toString() : "";
}
