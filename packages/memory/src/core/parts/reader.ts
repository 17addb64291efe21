import { decodeLine, type StreamIdentity, type TranscriptAdapter } from "@backtrail/adapters";
import type { Archive, ForgetFilter, FrameContent, SourceFrame } from "@backtrail/archive";
import { createRedactor, type Redactor } from "@backtrail/redact";
import type { Part } from "@backtrail/schema";
import type { PartRecord } from "@backtrail/store";
import { forgetFilterOf } from "../forgetting.js";
import type { Settings } from "../settings.js";
import type { BorrowedLines } from "./source.js";
import { sourceFrames } from "./source-frames.js";
import { sourceFilter } from "./source-lines.js";

const KEPT_FRAMES = 16;

/** The parts of one line of a stream, or of one document. */
export function partsInText(adapter: TranscriptAdapter, stream: StreamIdentity, text: string): Part[] {
  if (stream.format !== "lines") {
    return adapter.readDocument(stream, text).flatMap((event) => (event.type === "part" ? event.part : []));
  }
  return decodeLine(adapter, text);
}

/** Fetches parts from the archive. The index holds only where they lie. */
export class PartReader {
  /** Archive files in which a part could not be read. */
  readonly damaged = new Set<string>();
  readonly #settings: Settings;
  readonly #archive: Archive;
  readonly #borrowed: ReadonlyMap<string, BorrowedLines[]>;
  readonly #frames = new Map<string, FrameContent | null>();
  readonly #inPlace = new Map<string, SourceFrame>();
  #redactor: Redactor | undefined;
  #forgetFilter: ForgetFilter | undefined;

  constructor(settings: Settings, archive: Archive, borrowed: ReadonlyMap<string, BorrowedLines[]>) {
    this.#settings = settings;
    this.#archive = archive;
    this.#borrowed = borrowed;
  }

  /** Null when its frame is damaged or gone. */
  read(record: PartRecord): Part | null {
    const adapter = this.#settings.adapters.get(record.provider);
    const format = record.format as StreamIdentity["format"];
    const text = this.text(record.file, record.frame, format === "lines" ? record.line : null);
    const part =
      adapter && text !== null
        ? partsInText(adapter, { sessionId: "", role: record.role, format }, text)[record.slot]
        : undefined;
    if (!part && adapter) this.damaged.add(record.file);
    if (part?.type === "toolResult" && record.spilledCallId) return { ...part, callId: record.spilledCallId };
    return part ?? null;
  }

  /** One line of a frame, or all of it. */
  text(file: string, frame: number, line: number | null): string | null {
    if (frame < 0) return this.#borrowedText(file, frame, line);
    const key = `${frame} ${file}`;
    if (!this.#frames.has(key)) remember(this.#frames, key, this.#open(file, frame));
    const open = this.#frames.get(key);
    return (line === null ? open?.content() : open?.line(line))?.toString() ?? null;
  }

  /** A line for which the index has no part, and so no frame. */
  findLine(file: string, generation: number, line: number): string | null {
    for (const { frame, cursor, ...lines } of this.#borrowed.get(file)?.toReversed() ?? []) {
      if (lines.generation === generation && (cursor?.line ?? 0) <= line)
        return this.#borrowedText(file, frame, line);
    }
    for (const frame of this.#archive.read(file)) {
      if (frame.type !== "data" || frame.descriptor.generation !== generation) continue;
      if (frame.descriptor.line <= line && line < frame.descriptor.cursor.line)
        return this.text(file, frame.offset, line);
    }
    return null;
  }

  #open(file: string, offset: number): FrameContent | null {
    try {
      const [frame] = this.#archive.read(file, offset);
      return frame?.type === "data" ? frame : null;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
      throw error;
    }
  }

  #borrowedText(file: string, frame: number, line: number | null): string | null {
    const key = `${frame} ${file}`;
    const read = this.#inPlace.get(key) ?? this.#readInPlace(file, frame, line);
    if (!read) return null;
    remember(this.#inPlace, key, read);
    return read.texts[line === null ? 0 : line - read.line] ?? null;
  }

  /** The stretch of a client's file that would have been this frame. */
  #readInPlace(file: string, frame: number, line: number | null): SourceFrame | null {
    const lines = this.#borrowed.get(file)?.find((each) => each.frame === frame);
    if (!lines) return null;
    const [, provider = ""] = file.split("/");
    this.#redactor ??= createRedactor(this.#settings.config.redaction);
    this.#forgetFilter ??= forgetFilterOf(this.#settings.paths.data);
    const filter = sourceFilter(this.#forgetFilter, provider, lines.source);
    try {
      const [read] = sourceFrames(lines.source, lines.cursor, this.#redactor, filter);
      return read && (line === null || !read.restarted) ? read : null;
    } catch {
      // The client has deleted its file since.
      return null;
    }
  }
}

function remember<Value>(frames: Map<string, Value>, key: string, value: Value): void {
  if (!frames.has(key) && frames.size >= KEPT_FRAMES) frames.delete(frames.keys().next().value ?? "");
  frames.set(key, value);
}
