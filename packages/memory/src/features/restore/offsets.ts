import { parseLine, readLines } from "@backtrail/adapters";
import { textsOf } from "../../core/parts/source-frames.js";
import { fieldsOf } from "./clients/client.js";
import type { PlannedFile } from "./plan.js";

// A Codex fork or revert copies nothing. Its first record points into another file, by ordinal and by byte.

/** The id of the rollout that a file continues, if any. */
export function baseOf(file: PlannedFile): string | undefined {
  const id = pointerIn(firstLine(file)).base.thread_id;
  return typeof id === "string" ? id : undefined;
}

export function rolloutNamed(files: readonly PlannedFile[], id: string | undefined): PlannedFile | undefined {
  return files.find(
    ({ sessionId, role }) => (role === "main" ? sessionId : role.replace(/^(?:main|agent)\//, "")) === id,
  );
}

/**
 * Points each file to where its base now ends, since masks are not as long as their secrets.
 *
 * @returns The files that the client has, and which therefore stay wrong.
 */
export function mendOffsets(files: readonly PlannedFile[]): PlannedFile[] {
  const stale: PlannedFile[] = [];
  const seen = new Set<PlannedFile>();
  const mend = (file: PlannedFile): void => {
    if (seen.has(file)) return;
    seen.add(file);
    const line = firstLine(file);
    const { record, base } = pointerIn(line);
    const target = rolloutNamed(files, baseOf(file));
    if (!target || typeof base.end_ordinal_exclusive !== "number" || !(file.content || target.content))
      return;
    // A new number in the base's own first record can change its length.
    mend(target);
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
  files.forEach(mend);
  return stale;
}

function pointerIn(line: string) {
  const record = fieldsOf(parseLine(line));
  return { record, base: fieldsOf(fieldsOf(record.payload).history_base) };
}

function bytesBefore(file: PlannedFile, end: number): number {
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

function firstLine(file: PlannedFile): string {
  if (file.content) return file.content.toString("utf8", 0, Math.max(file.content.indexOf(10), 0));
  const [line = ""] = linesOf(file);
  return line;
}

function* linesOf({ content, path }: PlannedFile): Generator<string> {
  if (content) yield* textsOf(content, "lines");
  else
    for (const { lines } of readLines(path))
      for (const line of lines) yield Buffer.isBuffer(line) ? line.toString() : "";
}
