import { readFileSync, statSync } from "node:fs";
import type { ReadEvent, TranscriptAdapter } from "../contract.js";
import type { TranscriptSource } from "./discover.js";
import type { SourceCursor } from "./lines.js";
import { pushLine } from "./records.js";
import { readSourceLines } from "./source-lines.js";

/** Where a read ended. It is plain JSON, and holds no transcript text. */
export interface ResumeToken {
  cursor: SourceCursor;
  /** The parser's saved state. */
  parser: string;
}

/**
 * What {@link readTranscript} yields. `restarted` comes first when the file was rewritten and is read
 * from its start again. `end` comes last for a `lines` stream; a snapshot is always read whole.
 */
export type TranscriptEvent = ReadEvent | { type: "restarted" } | { type: "end"; resume: ResumeToken };

const MAX_DOCUMENT_BYTES = 64 * 1024 * 1024;

/**
 * Streams the events of one file, from its start or from an earlier read's token.
 * Bad content becomes a `skipped` event; only a file that cannot be read throws.
 */
export function* readTranscript(
  adapter: TranscriptAdapter,
  source: TranscriptSource,
  { resume }: { resume?: ResumeToken } = {},
): Generator<TranscriptEvent, void> {
  const { path, stream } = source;
  if (stream.format === "binary") return;
  if (stream.format !== "lines") {
    if (stream.excerpt === undefined && statSync(path).size > MAX_DOCUMENT_BYTES) {
      yield { type: "skipped", reason: "oversized-file" };
    } else yield* adapter.readDocument(stream, stream.excerpt ?? readFileSync(path, "utf8"));
    return;
  }
  let parser = adapter.createParser(stream, resume?.parser);
  let cursor = resume?.cursor ?? { offset: 0, line: 0, check: "" };
  for (const batch of readSourceLines(adapter, source, cursor)) {
    if (batch.restarted) {
      parser = adapter.createParser(stream);
      yield { type: "restarted" };
    }
    for (const line of batch.lines) {
      if (Buffer.isBuffer(line)) yield* pushLine(adapter, parser, line.toString());
      else yield { type: "skipped", reason: "oversized-line" };
    }
    cursor = batch.cursor;
  }
  yield { type: "end", resume: { cursor, parser: parser.save() } };
}
