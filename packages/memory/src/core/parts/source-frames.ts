import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { SourceCursor } from "@backtrail/adapters";
import { type FrameFilter, redactDocument, textsOf } from "@backtrail/archive";
import type { Redactor } from "@backtrail/redact";
import type { Source } from "./source.js";
import { lineBatches } from "./source-lines.js";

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
export const MAX_DOCUMENT_BYTES = 64 * 2 ** 20;
const NEWLINE = Buffer.from("\n");

/** What a source holds beyond `cursor`. No secret of a known shape gets past this, nor what `filter` takes out. */
export function* sourceFrames(
  source: Source,
  cursor: SourceCursor | null,
  redactor: Redactor,
  filter: FrameFilter | null,
): Generator<SourceFrame> {
  const { format } = source.stream;
  for (const frame of (format === "lines" ? lineFrames : snapshot)(source, cursor, redactor)) {
    const content = filter?.(frame.content, frame.line) ?? frame.content;
    yield content === frame.content ? frame : { ...frame, content, texts: textsOf(content, format) };
  }
}

function* lineFrames(source: Source, from: SourceCursor | null, redactor: Redactor): Generator<SourceFrame> {
  let offset = from?.offset ?? 0;
  for (const { lines, cursor, restarted } of lineBatches(source, from ?? undefined, FRAME_BYTES)) {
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
  { path, stream }: Source,
  from: SourceCursor | null,
  redactor: Redactor,
): Generator<SourceFrame> {
  const bytes = stream.excerpt === undefined ? readFileSync(path) : Buffer.from(stream.excerpt);
  // Loaded here, since it would add a twentieth to every search.
  const { createHash } = createRequire(import.meta.url)("node:crypto") as typeof import("node:crypto");
  const check = createHash("sha256").update(bytes).digest("base64url").slice(0, 16);
  if (check === from?.check) return;
  const frame = { line: 0, sourceBytes: bytes.length, oversized: [], restarted: from !== null };
  const cursor = { offset: bytes.length, line: 1, check };
  const content = redactDocument(bytes, stream.format, redactor);
  yield { ...frame, cursor, content, texts: textsOf(content, stream.format) };
}
