import { parseRecords } from "@backtrail/schema";
import type { TranscriptRecord } from "../stream.js";
import { readLines } from "./lines.js";

const HEAD_LINES = 20;

/** The first lines of a file, parsed one by one as they are asked for. A line without a whole record gives an empty one. */
export function* headRecords(path: string): Generator<TranscriptRecord, void> {
  for (const { lines, cursor } of readLines(path, undefined, { batchBytes: 1 })) {
    for (const line of lines) {
      const { records, isDamaged } = parseRecords(Buffer.isBuffer(line) ? line.toString() : "{}");
      yield* isDamaged && records.length === 0 ? [{}] : records;
    }
    if (cursor.line >= HEAD_LINES) return;
  }
}
