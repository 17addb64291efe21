import { parseLine } from "@backtrail/schema";
import type { TranscriptRecord } from "../stream.js";
import { readLines } from "./lines.js";

const HEAD_LINES = 20;

/** The first lines of a file, parsed one by one as they are asked for. A damaged line is an empty record. */
export function* headRecords(path: string): Generator<TranscriptRecord, void> {
  for (const { lines, cursor } of readLines(path, undefined, { batchBytes: 1 })) {
    for (const line of lines) {
      const record = Buffer.isBuffer(line) ? parseLine(line.toString()) : "invalid-json";
      if (record !== "blank") yield record === "invalid-json" ? {} : record;
    }
    if (cursor.line >= HEAD_LINES) return;
  }
}
