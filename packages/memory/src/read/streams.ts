import { isUtf8 } from "node:buffer";
import { Archive, textsOf } from "@backtrail/archive";
import { createRedactor, type Redactor } from "@backtrail/redact";
import type { SessionKey, StreamDescriptor } from "@backtrail/schema";
import { forgetFilterOf } from "../core/forgetting.js";
import { sourceFrames } from "../core/parts/source-frames.js";
import { sourceFilter } from "../core/parts/source-lines.js";
import type { View, Workspace } from "../core/workspace.js";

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

/** A session's streams from all machines. */
export function streamsOf(workspace: Workspace, { snapshot, settings }: View, session: SessionKey): Stream[] {
  const archive = new Archive(settings.paths.archive);
  const archived = new Set(archive.files(session).map(({ file }) => file));
  return snapshot.sessions.streams(session).map(({ file, descriptor, archiveBytes }) => {
    const stream: Stream = {
      descriptor,
      file,
      isImported: false,
      chunks: [],
      isDamaged: archiveBytes > 0 && !archived.has(file),
    };
    for (const frame of archived.has(file) ? archive.read(file) : []) {
      if (frame.type === "damaged") stream.isDamaged = true;
      else if (frame.type === "stream") stream.isImported ||= frame.descriptor.imported === true;
      else {
        const { generation, modifiedAt } = frame.descriptor;
        stream.chunks.push({ generation, modifiedAt, content: frame.content() });
      }
    }
    for (const { source, cursor, generation } of workspace.borrowed.get(file) ?? []) {
      const filter = sourceFilter(forgetFilterOf(settings.paths.data), session.provider, source);
      const [frame] = sourceFrames(source, cursor, createRedactor(settings.config.redaction), filter);
      if (frame) stream.chunks.push({ generation, modifiedAt: source.modifiedAt, content: frame.content });
    }
    return stream;
  });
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

export function damageIn(streams: readonly Stream[]): string[] {
  return streams
    .filter((stream) => stream.isDamaged)
    .map(
      ({ descriptor }) =>
        `The archive of ${descriptor.sessionId} (${descriptor.role}) is damaged, so some of it may be missing. See \`backtrail doctor --deep\`.`,
    );
}
