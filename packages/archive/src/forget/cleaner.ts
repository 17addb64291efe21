import { createRedactor, type Redactor, RULES_VERSION } from "@backtrail/redact";
import { parseLine, type SessionKey, type StreamDescriptor } from "@backtrail/schema";
import { archivedMainLines, frameLines, mapLines, redactDocument } from "../folder/lines.js";
import { eventOf, type LineFilter } from "../folder/logs.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile, type StoredFrame } from "../frames/archive-file.js";
import type { ForgetFilter } from "./filter.js";

/** Takes what is forgotten, and with a redactor also secrets, out of data that is already stored. */
export class Cleaner {
  readonly forgetFilter: ForgetFilter;
  readonly #redactor: Redactor | null;

  #isUpgrade = false;

  constructor(forgetFilter: ForgetFilter, redactor: Redactor | null = null) {
    this.forgetFilter = forgetFilter;
    this.#redactor = redactor;
  }

  /**
   * Brings data up to today's built-in rules. Nobody has asked for that, so it leaves out the user's own patterns,
   * which may be mistaken, and keeps damaged bytes.
   */
  static upgrading(forgetFilter: ForgetFilter): Cleaner {
    const cleaner = new Cleaner(forgetFilter, createRedactor());
    cleaner.#isUpgrade = true;
    return cleaner;
  }

  /** Masks plain text. */
  readonly text = (text: string): string =>
    this.forgetFilter.tombstones.mask(this.#redactor?.redact(text) ?? text);

  /** Masks JSON, or a line that may be. */
  readonly json = (line: string): string =>
    this.forgetFilter.tombstones.maskJson(this.#redactor?.redactJson(line) ?? line);

  /** Whether a text names a forgotten session. */
  namesForgotten(text: string): boolean {
    return text.match(/[\w-]+/g)?.some((sessionId) => this.forgetFilter.tombstones.names(sessionId)) ?? false;
  }

  /** For a line of an event log. */
  readonly event: LineFilter = (line) => {
    const { tombstones } = this.forgetFilter;
    if (tombstones.list.length > 0) {
      const event = eventOf(line);
      if (event ? tombstones.coversEvent(event) : this.namesForgotten(line)) return null;
    }
    const masked = this.json(line);
    if (masked === line) return line;
    const [event, record] = [eventOf(line), parseLine(masked)];
    if (!event || typeof record === "string" || record.event_id || record.id) return masked;
    // An id that follows from the content would change with it, and a sync would bring the old line back.
    return JSON.stringify({ ...record, event_id: event.event_id });
  };

  /**
   * Whether an archive file has nothing in it but forgotten turns, and is to be deleted wherever it lies.
   *
   * @param name - Its path below `archive/`.
   */
  holdsOnlyForgotten(session: SessionKey, name: string, { frames }: ArchiveFile): boolean {
    if (!this.forgetFilter.tombstones.names(session.sessionId)) return false;
    const stream =
      frames.find((frame) => frame.type === "stream")?.descriptor ??
      new Archive("").describeByName(session, name);
    const modifiedAt = frames.findLast((frame) => frame.type === "data")?.descriptor.modifiedAt ?? 0;
    return this.forgetFilter.holdsOnlyForgotten(
      session,
      stream,
      frameLines(() => frames),
      modifiedAt,
    );
  }

  /**
   * Returns `file` itself when there is nothing to take out, else its next revision.
   *
   * @param name - Its path below `archive/`.
   * @param isClean - Frames that need no look.
   * @param mayChange - Rules out a frame by its content, more cheaply than the filter would.
   * @param onChange - Hears each frame's content before and after.
   */
  archiveFile(
    archive: Archive,
    session: SessionKey,
    name: string,
    file: ArchiveFile,
    {
      isClean,
      mayChange,
      onChange,
    }: {
      isClean?: ReadonlySet<StoredFrame>;
      mayChange?: (content: Buffer) => boolean;
      onChange?: ContentListener;
    } = {},
  ): ArchiveFile {
    const stream =
      file.frames.find((frame) => frame.type === "stream")?.descriptor ??
      archive.describeByName(session, name);
    const lines = frameLines(() => file.frames);
    const main = stream.role === "main" ? lines : archivedMainLines(archive, session);
    const filter = this.forgetFilter.forSession(session, main)(stream, lines);
    const redactor = this.#redactor;
    if (!filter && !redactor) return file;

    const cleaned = (frame: StoredFrame): StoredFrame => {
      if (isClean?.has(frame) || frame.type === "unknown") return frame;
      if (frame.type === "stream") {
        const descriptor = this.forgetFilter.describe(frame.descriptor);
        return descriptor === frame.descriptor ? frame : ArchiveFile.streamFrame(descriptor);
      }
      const isCurrent =
        frame.type !== "data" || Number.parseInt(frame.descriptor.redaction, 10) >= RULES_VERSION;
      if (this.#isUpgrade && !filter && isCurrent) return frame;
      // Nobody can tell what damaged bytes hold.
      if (frame.type !== "data")
        return frame.bytes.equals(ArchiveFile.gap().bytes) ? frame : ArchiveFile.gap();
      const before = frame.content();
      if (mayChange?.(before) === false) return frame;
      const redacted = redactor ? redactContent(before, stream, redactor) : before;
      const after = filter?.(redacted, frame.descriptor.line) ?? redacted;
      if (after.equals(before)) return frame;
      onChange?.(stream, before, after);
      return ArchiveFile.dataFrame(
        { ...frame.descriptor, ...(redactor && { redaction: redactor.version }) },
        after,
      );
    };
    const frames = file.frames.map(cleaned);
    return frames.every((frame, at) => frame === file.frames[at])
      ? file
      : new ArchiveFile(file.revision + 1, frames);
  }
}

export type ContentListener = (stream: StreamDescriptor, before: Buffer, after: Buffer) => void;

function redactContent(content: Buffer, { format }: StreamDescriptor, redactor: Redactor): Buffer {
  return format === "lines"
    ? mapLines(content, (line) => redactor.redactJson(line))
    : redactDocument(content, format, redactor);
}
