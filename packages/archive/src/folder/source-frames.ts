import type { Redactor } from "@backtrail/redact";
import type { SourceCursor, StreamDescriptor } from "@backtrail/schema";
import type { FrameFilter } from "../forget/filter.js";
import { sha256 } from "../sha256.js";
import { redactDocument, textsOf } from "./lines.js";

/** A client's file, and how to read it. */
export interface SourceReader {
  format: StreamDescriptor["format"];
  /** For the format `lines`: those beyond the cursor, as `readLines` of `@backtrail/adapters` gives them. */
  lines(
    cursor: SourceCursor | undefined,
    batchBytes: number,
  ): Iterable<{ lines: (Buffer | { oversized: number })[]; cursor: SourceCursor; restarted: boolean }>;
  /** For the other formats: the whole file. */
  bytes(): Buffer;
}

/** A stretch of a source, redacted, which becomes one frame of the archive. */
export interface SourceFrame {
  content: Buffer;
  /** Its lines, or a document's whole text. Empty for a binary file. */
  texts: string[];
  line: number;
  sourceBytes: number;
  oversized: number[];
  /** The place after it. */
  cursor: SourceCursor;
  /** The source no longer holds what was read before, so a new generation starts here. */
  restarted: boolean;
}

/** Small enough that opening a hit is cheap, and large enough to compress well. */
const FRAME_BYTES = 256 * 1024;
const NEWLINE = Buffer.from("\n");

/** What a source holds beyond `cursor`. No secret of a known shape gets past this, nor what `filter` takes out. */
export function* framesOf(
  source: SourceReader,
  cursor: SourceCursor | null,
  redactor: Redactor,
  filter: FrameFilter | null = null,
): Generator<SourceFrame> {
  const { format } = source;
  for (const frame of (format === "lines" ? lineFrames : snapshot)(source, cursor, redactor)) {
    const content = filter?.(frame.content, frame.line) ?? frame.content;
    yield content === frame.content ? frame : { ...frame, content, texts: textsOf(content, format) };
  }
}

function* lineFrames(
  source: SourceReader,
  from: SourceCursor | null,
  redactor: Redactor,
): Generator<SourceFrame> {
  let offset = from?.offset ?? 0;
  for (const { lines, cursor, restarted } of source.lines(from ?? undefined, FRAME_BYTES)) {
    const line = cursor.line - lines.length;
    const pieces: Buffer[] = [];
    const texts: string[] = [];
    const oversized: number[] = [];
    for (const bytes of lines) {
      if ("oversized" in bytes) {
        oversized.push(line + texts.length);
        texts.push("");
      } else {
        const text = bytes.toString();
        const masked = redactor.redactJson(text);
        texts.push(masked);
        pieces.push(masked === text ? bytes : Buffer.from(masked));
      }
      pieces.push(NEWLINE);
    }
    const sourceBytes = cursor.offset - (restarted ? 0 : offset);
    yield { content: Buffer.concat(pieces), texts, line, sourceBytes, oversized, cursor, restarted };
    offset = cursor.offset;
  }
}

function* snapshot(
  source: SourceReader,
  from: SourceCursor | null,
  redactor: Redactor,
): Generator<SourceFrame> {
  const bytes = source.bytes();
  const check = sha256(bytes).toString("base64url").slice(0, 16);
  if (check === from?.check) return;
  const frame = { line: 0, sourceBytes: bytes.length, oversized: [], restarted: from !== null };
  const cursor = { offset: bytes.length, line: 1, check };
  const content = redactDocument(bytes, source.format, redactor);
  yield { ...frame, cursor, content, texts: textsOf(content, source.format) };
}
