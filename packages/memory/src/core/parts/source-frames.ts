import { readFileSync } from "node:fs";
import { type FrameFilter, framesOf, type SourceFrame, type SourceReader } from "@backtrail/archive";
import type { Redactor } from "@backtrail/redact";
import type { SourceCursor } from "@backtrail/schema";
import type { ChangedSource } from "./source.js";
import { lineBatches } from "./source-lines.js";

export const MAX_DOCUMENT_BYTES = 64 * 2 ** 20;

/** What a client's file holds beyond `cursor`, redacted and cut into frames. */
export function sourceFrames(
  source: ChangedSource,
  cursor: SourceCursor | null,
  redactor: Redactor,
  filter: FrameFilter | null,
): Generator<SourceFrame> {
  const { format, excerpt } = source.stream;
  const reader: SourceReader = {
    format,
    lines: (from, batchBytes) => lineBatches(source, from, batchBytes),
    bytes: () => (excerpt === undefined ? readFileSync(source.path) : Buffer.from(excerpt)),
  };
  return framesOf(reader, cursor, redactor, filter);
}
