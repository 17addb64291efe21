import { analyseChunk, type ChunkTerms, HASH_PRIME } from "./chunk.js";
import { LONGEST_WHOLE, STYLE_MARKS } from "./spelling.js";
import { StemCache } from "./stem-cache.js";

/** A text as FTS5 takes it. */
export interface EncodedTerms {
  /** Terms with a space after each. Valid until the next call. */
  bytes: Uint8Array;
  /** How many terms the text has, whole identifiers aside. */
  length: number;
  /** Equal for texts that differ only in numbers, capitals, punctuation and spacing. */
  digest: number;
}

const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const JOINER = 8;
const BEYOND_ASCII = 16;
const ALPHANUMERIC = LOWER | UPPER | DIGIT;
const CLASSES = new Uint8Array(256)
  .fill(LOWER, 0x61, 0x7b)
  .fill(UPPER, 0x41, 0x5b)
  .fill(DIGIT, 0x30, 0x3a)
  .fill(JOINER, 0x2d, 0x2e)
  .fill(JOINER, 0x5f, 0x60)
  .fill(BEYOND_ASCII, 0x80);

const SPACE = 0x20;
const HYPHEN = 0x2d;
const UNDERSCORE = 0x5f;
const LETTER_S = 0x73;
const CAMEL = STYLE_MARKS.camel.charCodeAt(0);
const SNAKE = STYLE_MARKS.snake.charCodeAt(0);
const KEBAB = STYLE_MARKS.kebab.charCodeAt(0);

/** The tokenizer cuts longer parts, and tells them from encoded data. */
const LONGEST_SIMPLE = 64;
/** More than the terms or the whole terms of a simple chunk can take. */
const SIMPLE_ROOM = LONGEST_SIMPLE * 4;
const MOST_REMEMBERED_CHUNKS = 20_000;
const WRITTEN_SLOTS = 1024;
const USUAL_BYTES = 2 ** 17;
/** One huge text should not pin huge buffers. */
const MOST_KEPT_BYTES = 2 ** 22;

/**
 * Turns texts into index terms. It gives the same terms as the tokenizer, which a test checks, and is many times
 * faster: it splits ASCII itself, as bytes, and asks the tokenizer only about the rest.
 */
export class TermEncoder {
  readonly #stems: StemCache;
  readonly #chunks = new Map<string, ChunkTerms>();
  readonly #partLengths = new Uint8Array(LONGEST_SIMPLE);
  #input = Buffer.allocUnsafeSlow(USUAL_BYTES);
  #terms = Buffer.allocUnsafeSlow(USUAL_BYTES);
  #wholes = Buffer.allocUnsafeSlow(USUAL_BYTES);
  #termsEnd = 0;
  #wholesEnd = 0;
  #length = 0;
  #texts = 0;
  /** The number of the text in hand, or 0 if its repeats are kept. */
  #stamp = 0;
  /** The wholes of that text: its stamp, and two hashes. One that collides replaces the other. */
  readonly #written = new Int32Array(WRITTEN_SLOTS * 4);
  /** In an array, since V8 would box a field of 32 bits on some platforms. */
  readonly #digest = new Int32Array(1);

  /** @param capacity - How many stems to remember. A power of two. */
  constructor(capacity = 2 ** 17) {
    this.#stems = new StemCache(capacity);
  }

  /**
   * The terms of a text in order, and then its identifiers once more as wholes.
   *
   * @param isCode - Leave out most repeats of a whole. Code has many, and their parts still count each time.
   */
  encode(text: string, isCode = false): EncodedTerms {
    const needed = text.length * 3 + 1;
    const input = needed > this.#input.length ? Buffer.allocUnsafeSlow(needed) : this.#input;
    const size = input.write(text);
    input[size] = SPACE;
    this.#termsEnd = 0;
    this.#wholesEnd = 0;
    this.#length = 0;
    this.#digest[0] = 0;
    this.#stamp = isCode ? ++this.#texts : 0;
    this.#addChunks(input, size);

    const terms = withRoom(this.#terms, this.#termsEnd, this.#wholesEnd);
    const end = this.#termsEnd + this.#wholes.copy(terms, this.#termsEnd, 0, this.#wholesEnd);
    if (input.length < MOST_KEPT_BYTES) this.#input = input;
    this.#terms = terms.length < MOST_KEPT_BYTES ? terms : Buffer.allocUnsafeSlow(USUAL_BYTES);
    if (this.#wholes.length >= MOST_KEPT_BYTES) this.#wholes = Buffer.allocUnsafeSlow(USUAL_BYTES);
    return { bytes: terms.subarray(0, end), length: this.#length, digest: this.#digest[0] as number };
  }

  #addChunks(input: Buffer, size: number): void {
    for (let at = 0; at < size; at++) {
      const kind = CLASSES[input[at] as number] as number;
      if (kind === 0) continue;
      if (this.#termsEnd + SIMPLE_ROOM > this.#terms.length) {
        this.#terms = withRoom(this.#terms, this.#termsEnd, SIMPLE_ROOM);
      }
      const end = kind & ALPHANUMERIC ? this.#addPart(input, at, true) : at;
      at = end > at ? end : this.#addCompound(input, at);
    }
  }

  /**
   * Adds the part that starts here, and returns where it ends.
   *
   * @param alone - Add it only if it is a whole chunk, as most are, and otherwise return `start`.
   */
  #addPart(input: Buffer, start: number, alone: boolean): number {
    const terms = this.#terms;
    const from = this.#termsEnd;
    const limit = start + LONGEST_SIMPLE;
    let to = from;
    let at = start;
    let first = 0;
    let second = 0;
    let classes = 0;
    let byte = input[at] as number;
    let kind = CLASSES[byte] as number;
    do {
      classes |= kind;
      // Digits have this bit already.
      byte |= 0x20;
      terms[to++] = byte;
      first = Math.imul(first ^ byte, HASH_PRIME);
      second = (Math.imul(second, 29) + byte) | 0;
      byte = input[++at] as number;
      kind = CLASSES[byte] as number;
    } while ((kind & (LOWER | DIGIT) || (kind === UPPER && !startsPart(input, at))) && at < limit);
    if (alone && kind !== 0) return start;

    if ((classes & DIGIT) === 0) {
      this.#digest[0] = Math.imul(this.#digest[0] as number, 31) + first;
      if (at - start > 2) to = this.#stems.stem(terms, from, to, first, second || 1);
    }
    terms[to] = SPACE;
    this.#termsEnd = to + 1;
    this.#length++;
    return at;
  }

  /** Adds a chunk that is more than one plain word, and returns where it ends. */
  #addCompound(input: Buffer, start: number): number {
    let end = start;
    let classes = 0;
    for (
      let kind = CLASSES[input[end] as number] as number;
      kind !== 0;
      kind = CLASSES[input[++end] as number] as number
    ) {
      classes |= kind;
    }
    if (classes & BEYOND_ASCII || end - start > LONGEST_SIMPLE) this.#addAny(input, start, end);
    else {
      for (let at = start; at < end; ) {
        at = CLASSES[input[at] as number] === JOINER ? at + 1 : this.#addIdentifier(input, at);
      }
    }
    return end;
  }

  /** Returns where it ends. */
  #addIdentifier(input: Buffer, start: number): number {
    let mark = CAMEL;
    let parts = 0;
    let letters = 0;
    for (let from = start; ; ) {
      const end = this.#addPart(input, from, false);
      this.#partLengths[parts++] = end - from;
      letters += end - from;

      from = end;
      if (input[from] === HYPHEN) from++;
      else while (input[from] === UNDERSCORE) from++;
      if (((CLASSES[input[from] as number] as number) & ALPHANUMERIC) === 0) {
        if (parts > 1 && letters <= LONGEST_WHOLE) this.#addWhole(input, start, end, mark, parts);
        return end;
      }
      if (from > end && mark === CAMEL) mark = input[end] === HYPHEN ? KEBAB : SNAKE;
    }
  }

  #addWhole(input: Buffer, start: number, end: number, mark: number, parts: number): void {
    const wholes = withRoom(this.#wholes, this.#wholesEnd, SIMPLE_ROOM);
    const from = this.#wholesEnd;
    let classes = 0;
    let to = from;
    let first = 0;
    let second = 0;
    for (let at = start; at < end; at++) {
      const kind = CLASSES[input[at] as number] as number;
      if (kind === JOINER) continue;
      classes |= kind;
      const byte = (input[at] as number) | 0x20;
      wholes[to++] = byte;
      first = Math.imul(first ^ byte, HASH_PRIME);
      second = (Math.imul(second, 29) + byte) | 0;
    }
    if (this.#stamp !== 0 && this.#isRepeat(first, second, mark, parts)) return;
    if ((classes & DIGIT) === 0 && to - from > 2) to = this.#stems.stem(wholes, from, to, first, second || 1);
    wholes[to++] = mark;
    for (let part = 0; part < parts - 1; part++) {
      const length = this.#partLengths[part] as number;
      wholes[to++] = length < 10 ? 0x30 + length : 0x61 + length - 10;
    }
    wholes[to] = SPACE;
    this.#wholes = wholes;
    this.#wholesEnd = to + 1;
  }

  #isRepeat(first: number, second: number, mark: number, parts: number): boolean {
    let spelling = Math.imul(second, 31) + mark;
    for (let part = 0; part < parts; part++)
      spelling = (Math.imul(spelling, 67) + (this.#partLengths[part] as number)) | 0;
    const written = this.#written;
    const slot = ((first ^ spelling ^ (first >>> 15)) & (WRITTEN_SLOTS - 1)) * 4;
    if (written[slot] === this.#stamp && written[slot + 1] === first && written[slot + 2] === spelling)
      return true;
    written[slot] = this.#stamp;
    written[slot + 1] = first;
    written[slot + 2] = spelling;
    return false;
  }

  #addAny(input: Buffer, start: number, end: number): void {
    const text = input.toString("utf8", start, end);
    // Longer chunks are sentences without spaces, or encoded data, and will not come again.
    const mayRecur = end - start <= LONGEST_SIMPLE;
    let chunk = mayRecur ? this.#chunks.get(text) : undefined;
    if (!chunk) {
      chunk = analyseChunk(text);
      if (this.#chunks.size >= MOST_REMEMBERED_CHUNKS) this.#chunks.clear();
      if (mayRecur) this.#chunks.set(text, chunk);
    }
    this.#terms = withRoom(this.#terms, this.#termsEnd, chunk.terms.length);
    this.#wholes = withRoom(this.#wholes, this.#wholesEnd, chunk.wholes.length);
    this.#terms.set(chunk.terms, this.#termsEnd);
    this.#wholes.set(chunk.wholes, this.#wholesEnd);
    this.#termsEnd += chunk.terms.length;
    this.#wholesEnd += chunk.wholes.length;
    this.#length += chunk.length;
    for (const hash of chunk.hashes) this.#digest[0] = Math.imul(this.#digest[0] as number, 31) + hash;
  }
}

/** The tokenizer's rule for a capital: `XMLHttp` splits before its last one, but `URLs` is one word. */
function startsPart(input: Buffer, at: number): boolean {
  if (CLASSES[input[at - 1] as number] === LOWER) return true;
  if (CLASSES[input[at + 1] as number] !== LOWER) return false;
  return input[at + 1] !== LETTER_S || CLASSES[input[at + 2] as number] === LOWER;
}

function withRoom(buffer: Buffer<ArrayBuffer>, used: number, needed: number): Buffer<ArrayBuffer> {
  if (used + needed <= buffer.length) return buffer;
  const grown = Buffer.allocUnsafeSlow(Math.max(buffer.length * 2, used + needed));
  buffer.copy(grown, 0, 0, used);
  return grown;
}
