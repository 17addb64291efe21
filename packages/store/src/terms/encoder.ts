import { withRoom } from "../bytes/room.js";
import type { Inverter } from "../postings/inverter.js";
import { analyseChunk, type ChunkTerms, HASH_PRIME } from "./chunk.js";
import { LONGEST_WHOLE, STYLE_MARKS } from "./spelling.js";
import { mayHaveStem, StemCache } from "./stem-cache.js";

/** What is known of a text once it is split. */
interface EncodedTerms {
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
const MOST_REMEMBERED_CHUNKS = 20_000;
const UTF8 = new TextEncoder();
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
  /** The term in hand. */
  #term = new Uint8Array(LONGEST_SIMPLE * 2);
  #length = 0;
  /** In an array, since V8 would box a field of 32 bits on some platforms. */
  readonly #digest = new Int32Array(1);

  /** @param capacity - How many stems to remember. A power of two. */
  constructor(capacity = 2 ** 17) {
    this.#stems = new StemCache(capacity);
  }

  /**
   * Adds the terms of a text, and its identifiers once more as wholes, to the part that `into` has started.
   *
   * @internal
   */
  encode(text: string, into: Inverter): EncodedTerms {
    const needed = text.length * 3 + 1;
    const input = needed > this.#input.length ? Buffer.allocUnsafeSlow(needed) : this.#input;
    const size = input.write(text);
    input[size] = SPACE;
    this.#length = 0;
    this.#digest[0] = 0;
    this.#addChunks(into, input, size);
    if (input.length < MOST_KEPT_BYTES) this.#input = input;
    return { length: this.#length, digest: this.#digest[0] as number };
  }

  #addChunks(into: Inverter, input: Buffer, size: number): void {
    for (let at = 0; at < size; at++) {
      const kind = CLASSES[input[at] as number] as number;
      if (kind === 0) continue;
      const end = kind & ALPHANUMERIC ? this.#addPart(into, input, at, true) : at;
      at = end > at ? end : this.#addCompound(into, input, at);
    }
  }

  /**
   * Adds the part that starts here, and returns where it ends.
   *
   * @param alone - Add it only if it is a whole chunk, as most are, and otherwise return `start`.
   */
  #addPart(into: Inverter, input: Buffer, start: number, alone: boolean): number {
    const term = this.#term;
    const limit = start + LONGEST_SIMPLE;
    let to = 0;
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
      term[to++] = byte;
      first = Math.imul(first ^ byte, HASH_PRIME);
      second = (Math.imul(second, 29) + byte) | 0;
      byte = input[++at] as number;
      kind = CLASSES[byte] as number;
    } while ((kind & (LOWER | DIGIT) || (kind === UPPER && !startsPart(input, at))) && at < limit);
    if (alone && kind !== 0) return start;

    if ((classes & DIGIT) === 0) {
      this.#digest[0] = Math.imul(this.#digest[0] as number, 31) + first;
      if (mayHaveStem(term, to)) {
        to = this.#stems.stem(term, to, first, second || 1);
        first = hashOfBytes(term, to);
      }
    }
    into.add(term, to, first, false);
    this.#length++;
    return at;
  }

  /** Adds a chunk that is more than one plain word, and returns where it ends. */
  #addCompound(into: Inverter, input: Buffer, start: number): number {
    let end = start;
    let classes = 0;
    for (
      let kind = CLASSES[input[end] as number] as number;
      kind !== 0;
      kind = CLASSES[input[++end] as number] as number
    ) {
      classes |= kind;
    }
    if (classes & BEYOND_ASCII || end - start > LONGEST_SIMPLE) this.#addAny(into, input, start, end);
    else {
      for (let at = start; at < end; ) {
        at = CLASSES[input[at] as number] === JOINER ? at + 1 : this.#addIdentifier(into, input, at);
      }
    }
    return end;
  }

  /** Returns where it ends. */
  #addIdentifier(into: Inverter, input: Buffer, start: number): number {
    let mark = CAMEL;
    let parts = 0;
    let letters = 0;
    for (let from = start; ; ) {
      const end = this.#addPart(into, input, from, false);
      this.#partLengths[parts++] = end - from;
      letters += end - from;

      from = end;
      if (input[from] === HYPHEN) from++;
      else while (input[from] === UNDERSCORE) from++;
      if (((CLASSES[input[from] as number] as number) & ALPHANUMERIC) === 0) {
        if (parts > 1 && letters <= LONGEST_WHOLE) this.#addWhole(into, input, start, end, mark, parts);
        return end;
      }
      if (from > end && mark === CAMEL) mark = input[end] === HYPHEN ? KEBAB : SNAKE;
    }
  }

  #addWhole(into: Inverter, input: Buffer, start: number, end: number, mark: number, parts: number): void {
    const term = this.#term;
    let classes = 0;
    let to = 0;
    let first = 0;
    let second = 0;
    for (let at = start; at < end; at++) {
      const kind = CLASSES[input[at] as number] as number;
      if (kind === JOINER) continue;
      classes |= kind;
      const byte = (input[at] as number) | 0x20;
      term[to++] = byte;
      first = Math.imul(first ^ byte, HASH_PRIME);
      second = (Math.imul(second, 29) + byte) | 0;
    }
    if ((classes & DIGIT) === 0 && mayHaveStem(term, to)) to = this.#stems.stem(term, to, first, second || 1);
    term[to++] = mark;
    for (let part = 0; part < parts - 1; part++) {
      const length = this.#partLengths[part] as number;
      term[to++] = length < 10 ? 0x30 + length : 0x61 + length - 10;
    }
    into.add(term, to, hashOfBytes(term, to), true);
  }

  #addAny(into: Inverter, input: Buffer, start: number, end: number): void {
    const text = input.toString("utf8", start, end);
    // Longer chunks are sentences without spaces, or encoded data, and will not come again.
    const mayRecur = end - start <= LONGEST_SIMPLE;
    let chunk = mayRecur ? this.#chunks.get(text) : undefined;
    if (!chunk) {
      chunk = analyseChunk(text);
      if (this.#chunks.size >= MOST_REMEMBERED_CHUNKS) this.#chunks.clear();
      if (mayRecur) this.#chunks.set(text, chunk);
    }
    for (const term of chunk.terms) this.#addString(into, term, false);
    for (const whole of chunk.wholes) this.#addString(into, whole, true);
    this.#length += chunk.terms.length;
    for (const hash of chunk.hashes) this.#digest[0] = Math.imul(this.#digest[0] as number, 31) + hash;
  }

  #addString(into: Inverter, text: string, isWhole: boolean): void {
    this.#term = withRoom(this.#term, text.length * 3);
    const { written } = UTF8.encodeInto(text, this.#term);
    into.add(this.#term, written, hashOfBytes(this.#term, written), isWhole);
  }
}

/** The tokenizer's rule for a capital: `XMLHttp` splits before its last one, but `URLs` is one word. */
function startsPart(input: Buffer, at: number): boolean {
  if (CLASSES[input[at - 1] as number] === LOWER) return true;
  if (CLASSES[input[at + 1] as number] !== LOWER) return false;
  return input[at + 1] !== LETTER_S || CLASSES[input[at + 2] as number] === LOWER;
}

function hashOfBytes(bytes: Uint8Array, length: number): number {
  let hash = 0;
  for (let i = 0; i < length; i++) hash = Math.imul(hash ^ (bytes[i] as number), HASH_PRIME);
  return hash;
}
