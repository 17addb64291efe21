import { isUtf8 } from "node:buffer";
import type { Redactor } from "@backtrail/redact";
import type { StreamDescriptor } from "@backtrail/schema";
import { textsOf } from "../folder/lines.js";

/** Whole lines of a transcript, or one state of a side file. */
export interface Chunk {
  generation: number;
  modifiedAt: number;
  content: Buffer;
}

/** All that the archive has of one of a client's files. */
export interface Stream {
  descriptor: StreamDescriptor;
  /** Its path below `archive/`, unless it was read from an export. */
  file?: string;
  /** It came from `import session`, and so perhaps from a stranger. */
  isImported: boolean;
  chunks: Chunk[];
  isDamaged: boolean;
}

/** The chunks of each generation, the oldest first. */
export function generationsOf({ chunks }: Pick<Stream, "chunks">): Chunk[][] {
  return [...new Set(chunks.map((chunk) => chunk.generation))].map((generation) =>
    chunks.filter((chunk) => chunk.generation === generation),
  );
}

export function contentOf(chunks: readonly Chunk[]): Buffer {
  return Buffer.concat(chunks.map((chunk) => chunk.content));
}

/** The same stream with its text passed through a redactor. */
export function redacted(stream: Stream, redactor: Redactor): Stream {
  const { format } = stream.descriptor;
  const mask = (content: Buffer): Buffer => {
    if (format === "lines")
      return Buffer.from(
        textsOf(content, format)
          .map((line) => `${redactor.redactJson(line)}\n`)
          .join(""),
      );
    if (format === "binary" && !isUtf8(content)) return content;
    const text = content.toString();
    return Buffer.from(format === "json" ? redactor.redactJson(text) : redactor.redact(text));
  };
  return { ...stream, chunks: stream.chunks.map((chunk) => ({ ...chunk, content: mask(chunk.content) })) };
}
