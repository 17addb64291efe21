import { parseLine } from "@backtrail/schema";
import { splitDamagedLine } from "@backtrail/schema/log";
import { type ByteSource, openBytes, readFully } from "./bytes.js";
import { checkOf, EMPTY_FINGERPRINT, extend, type Fingerprint, fingerprintAt } from "./fingerprint.js";

/** How far a file has been read. It is plain JSON, and holds none of the file's bytes. */
export interface SourceCursor {
  /** Bytes read, after decompression. */
  offset: number;
  /** Lines read. */
  line: number;
  /** A hash of the first kilobyte and of the one before `offset`. */
  check: string;
}

/** Consecutive lines of a file. */
export interface LineBatch {
  /**
   * Lines without their newline, blank ones included. The buffers are valid until the next batch is
   * asked for. A line over 64 MiB gives only its size. Empty when only the cursor has news.
   */
  lines: (Buffer | { oversized: number })[];
  /** The place after these lines. */
  cursor: SourceCursor;
  /** True on the first batch when the given cursor no longer fits, and reading began again at the start. */
  restarted: boolean;
}

/** Options of {@link readLines}. */
export interface ReadLinesOptions {
  /** A batch ends with the line that reaches this size. 96 KiB by default. */
  batchBytes?: number;
  /** A `.zst` file that holds more is an error. 16 GiB by default. */
  maxDecompressedBytes?: number;
}

export const BATCH_BYTES = 96 * 1024;
const NEWLINE = 0x0a;
export const MAX_LINE_BYTES = 64 * 1024 * 1024;
/** A longer line is measured before it is held. Doing so always would decompress a `.zst` file many times. */
const MAX_UNMEASURED_BYTES = 8 * 1024 * 1024;

/**
 * Streams a file's lines, from its start or from a cursor. Only the byte 0x0A ends a line. An unfinished
 * last line is left for the next read, except for the whole JSON objects in it.
 *
 * @throws When the file cannot be read. A damaged `.zst` file first yields the lines before the damage.
 */
export function* readLines(
  path: string,
  cursor?: SourceCursor,
  options: ReadLinesOptions = {},
): Generator<LineBatch, void> {
  const { batchBytes = BATCH_BYTES, maxDecompressedBytes = 16 * 1024 ** 3 } = options;
  if (!Number.isInteger(batchBytes) || batchBytes < 1) {
    throw new RangeError(`batchBytes must be a positive integer, not ${batchBytes}.`);
  }
  const source = openBytes(path, maxDecompressedBytes);
  try {
    yield* new LineSplitter(source, batchBytes, cursor).batches();
  } finally {
    source.close();
  }
}

/** The cursor for a file that has been read up to `offset`, with no lines counted. Undefined when it is shorter. */
export function cursorAt(path: string, offset: number): SourceCursor | undefined {
  const source = openBytes(path, Infinity);
  try {
    const fingerprint = fingerprintAt(source, offset);
    return fingerprint && { offset, line: 0, check: checkOf(fingerprint) };
  } finally {
    source.close();
  }
}

class LineSplitter {
  readonly #source: ByteSource;
  readonly #batchBytes: number;
  #offset = 0;
  #line = 0;
  #fingerprint = EMPTY_FINGERPRINT;
  #restarted = false;
  #buffer: Buffer;
  /** The bytes from `#offset` on that have been read: a view of `#buffer`. */
  #pending: Buffer;
  #ended = false;
  #failure: unknown;

  constructor(source: ByteSource, batchBytes: number, cursor: SourceCursor | undefined) {
    this.#source = source;
    this.#batchBytes = batchBytes;
    this.#buffer = Buffer.allocUnsafe(Math.min(Math.max(batchBytes * 2, 16 * 1024), MAX_UNMEASURED_BYTES));
    this.#pending = this.#buffer.subarray(0, 0);
    if (!cursor || cursor.offset === 0) return;
    const plausible = Number.isSafeInteger(cursor.offset) && cursor.offset > 0;
    const found = plausible ? fingerprintAt(source, cursor.offset) : undefined;
    if (found && checkOf(found) === cursor.check) {
      this.#offset = cursor.offset;
      this.#line = cursor.line;
      this.#fingerprint = found;
    } else this.#restarted = true;
  }

  *batches(): Generator<LineBatch, void> {
    this.#fill();
    let moved = this.#skipLateNewline();
    for (;;) {
      const lines = this.#takeLines();
      if (lines.length > 0) {
        moved = false;
        yield this.#batch(lines);
      } else if (this.#ended) break;
      if (this.#pending.length < this.#batchBytes || lines.length === 0) this.#fill();
    }
    if (this.#failure) throw this.#failure;
    if (moved || this.#restarted) yield this.#batch([]);
  }

  #batch(lines: LineBatch["lines"]): LineBatch {
    const restarted = this.#restarted;
    this.#restarted = false;
    this.#line += lines.length;
    const cursor = { offset: this.#offset, line: this.#line, check: checkOf(this.#fingerprint) };
    return { lines, cursor, restarted };
  }

  #consume(count: number): void {
    this.#fingerprint = extend(this.#fingerprint, this.#pending.subarray(0, count));
    this.#offset += count;
    this.#pending = this.#pending.subarray(count);
  }

  /** Moves the pending bytes to the buffer's start, growing it if they fill it, and reads more. */
  #fill(): void {
    if (this.#ended) return;
    let filled = this.#pending.length;
    if (filled === this.#buffer.length) {
      this.#buffer = Buffer.allocUnsafe(Math.max(Math.min(filled * 4, MAX_UNMEASURED_BYTES), filled));
    }
    this.#pending.copy(this.#buffer);
    try {
      while (filled < this.#buffer.length && !this.#ended) {
        const count = this.#source.read(this.#buffer.subarray(filled), this.#offset + filled);
        filled += count;
        this.#ended = count === 0;
      }
    } catch (failure) {
      // Thrown once the lines before it have been handed over.
      this.#failure = failure;
      this.#ended = true;
    }
    this.#pending = this.#buffer.subarray(0, filled);
  }

  /** The last read may have taken a record before its newline was written. */
  #skipLateNewline(): boolean {
    if (this.#offset === 0 || this.#fingerprint.tail.endsWith("\n")) return false;
    const ending = /^[ \t\r]*\n/.exec(this.#pending.toString("latin1", 0, 256));
    if (ending) this.#consume(ending[0].length);
    return ending !== null;
  }

  #takeLines(): LineBatch["lines"] {
    const bytes = this.#pending;
    const lines: LineBatch["lines"] = [];
    let start = 0;
    while (start < this.#batchBytes) {
      const end = bytes.indexOf(NEWLINE, start);
      if (end < 0) {
        const whole = this.#ended ? wholeLength(bytes.subarray(start)) : 0;
        if (whole > 0) lines.push(bytes.subarray(start, start + whole));
        start += whole;
        break;
      }
      lines.push(bytes.subarray(start, end));
      start = end + 1;
    }
    if (start > 0) this.#consume(start);
    else if (!this.#ended && bytes.length >= MAX_UNMEASURED_BYTES) return this.#takeLongLine();
    return lines;
  }

  #takeLongLine(): LineBatch["lines"] {
    const { length, terminated, fingerprint } = this.#measureLine();
    this.#pending = this.#buffer.subarray(0, 0);
    this.#ended = !terminated;
    const line =
      length > MAX_LINE_BYTES
        ? { oversized: length }
        : readFully(this.#source, Buffer.allocUnsafe(length), this.#offset);
    if (!terminated && !(Buffer.isBuffer(line) && wholeLength(line) === length)) return [];
    this.#offset += terminated ? length + 1 : length;
    this.#fingerprint = fingerprint;
    return [line];
  }

  #measureLine(): { length: number; terminated: boolean; fingerprint: Fingerprint } {
    let fingerprint = extend(this.#fingerprint, this.#pending);
    for (let length = this.#pending.length; ; ) {
      const chunk = this.#buffer.subarray(0, this.#source.read(this.#buffer, this.#offset + length));
      const end = chunk.indexOf(NEWLINE);
      fingerprint = extend(fingerprint, end < 0 ? chunk : chunk.subarray(0, end + 1));
      length += end < 0 ? chunk.length : end;
      if (end >= 0 || chunk.length === 0) return { length, terminated: end >= 0, fingerprint };
    }
  }
}

/** How much of a line without a newline can be read already: all up to the end of its last whole record. */
function wholeLength(bytes: Buffer): number {
  const ending = bytes.toString("latin1", Math.max(bytes.length - 16, 0));
  if (ending.trimEnd().endsWith("}") && typeof parseLine(bytes.toString()) === "object") return bytes.length;
  // In Latin-1 each byte is one character, and JSON's own characters stay as they are.
  const rest = splitDamagedLine(bytes.toString("latin1"), false).at(-1);
  if (!rest || rest.isRecord) return bytes.length;
  return rest.text.length < bytes.length && rest.text.trim() === ""
    ? bytes.length
    : bytes.length - rest.text.length;
}
