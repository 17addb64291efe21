import { tokenize } from "@backtrail/ranking";
import { wholeTerm } from "../tables/terms.js";

/** A text as FTS5 takes it. */
export interface EncodedTerms {
  /** Terms with a space after each. Valid until the next call. */
  bytes: Uint8Array;
  /** How many terms the text has, whole identifiers aside. */
  length: number;
  /** Equal for texts that differ only in numbers, case, punctuation and spacing. */
  digest: number;
}

const SPACE = 32;
/** Longer chunks are sentences without spaces, or encoded data, and will not come again. */
const LONGEST_CACHED = 48;
/** The most bytes of terms that one byte of text gives; Unicode compatibility forms set it. */
const GROWTH = 12;
// An entry of the arena: digest (4 bytes), size of its terms (2), size of the chunk and number of terms (1 each),
// size of its whole terms (2); then the chunk, its terms and its whole terms.
const ENTRY_HEADER = 10;

/**
 * Turns texts into index terms. It splits bytes only where the tokenizer must, and remembers the tokenizer's
 * answer for each chunk, which makes it many times faster than the tokenizer while giving the same terms.
 */
export class TermEncoder {
  readonly #isWordByte = new Uint8Array(256);
  readonly #slots: Int32Array;
  readonly #arena: Buffer;
  #arenaEnd = 1;
  #entries = 0;
  #input = Buffer.allocUnsafeSlow(2 ** 16);
  #terms = Buffer.allocUnsafeSlow(2 ** 17);
  #wholes = Buffer.allocUnsafeSlow(2 ** 16);

  /** @param capacity - How many chunks to remember. A power of two. */
  constructor(capacity = 2 ** 18) {
    this.#slots = new Int32Array(capacity * 4);
    this.#arena = Buffer.allocUnsafeSlow(capacity * 48);
    for (const range of ["az", "AZ", "09", "__", "--", "\x80\xff"]) {
      this.#isWordByte.fill(1, range.charCodeAt(0), range.charCodeAt(1) + 1);
    }
  }

  encode(text: string): EncodedTerms {
    if (this.#input.length <= text.length * 3)
      this.#input = Buffer.allocUnsafeSlow(Buffer.byteLength(text) + 2 ** 16);
    const input = this.#input;
    const size = input.write(text);
    input[size] = SPACE;
    const isWordByte = this.#isWordByte;
    const arena = this.#arena;
    let terms = this.#terms;
    let wholes = this.#wholes;
    let termsEnd = 0;
    let wholesEnd = 0;
    let length = 0;
    let digest = 0;

    for (let at = 0; at < size; at++) {
      let byte = input[at] as number;
      if (isWordByte[byte] === 0) continue;
      const start = at;
      let hash = 0;
      do {
        hash = Math.imul(hash ^ byte, 0x01000193);
        byte = input[++at] as number;
      } while (isWordByte[byte] === 1);

      if (at - start > LONGEST_CACHED) {
        const chunk = analyse(input.toString("utf8", start, at));
        terms = withRoom(terms, termsEnd, Buffer.byteLength(chunk.terms));
        wholes = withRoom(wholes, wholesEnd, Buffer.byteLength(chunk.wholes));
        termsEnd += terms.write(chunk.terms, termsEnd);
        wholesEnd += wholes.write(chunk.wholes, wholesEnd);
        length += chunk.length;
        if (chunk.digest !== 0) digest = (Math.imul(digest, 31) + chunk.digest) | 0;
        continue;
      }

      const entry = this.#entryFor(hash, start, at);
      if (termsEnd + 1024 > terms.length) terms = withRoom(terms, termsEnd, 1024);
      if (wholesEnd + 1024 > wholes.length) wholes = withRoom(wholes, wholesEnd, 1024);
      let from = entry + ENTRY_HEADER + at - start;
      const termBytes = (arena[entry + 4] as number) | ((arena[entry + 5] as number) << 8);
      for (const end = from + termBytes; from < end; ) terms[termsEnd++] = arena[from++] as number;
      const wholeBytes = (arena[entry + 8] as number) | ((arena[entry + 9] as number) << 8);
      for (const end = from + wholeBytes; from < end; ) wholes[wholesEnd++] = arena[from++] as number;
      length += arena[entry + 7] as number;
      const chunkDigest =
        (arena[entry] as number) | ((arena[entry + 1] as number) << 8) | ((arena[entry + 2] as number) << 16);
      if (chunkDigest !== 0) digest = (Math.imul(digest, 31) + chunkDigest) | 0;
    }

    terms = withRoom(terms, termsEnd, wholesEnd);
    if (wholesEnd > 0) termsEnd += wholes.copy(terms, termsEnd, 0, wholesEnd);
    // One huge text should not pin huge buffers.
    if (terms.length < 2 ** 22) this.#terms = terms;
    if (wholes.length < 2 ** 22) this.#wholes = wholes;
    return { bytes: terms.subarray(0, termsEnd), length, digest };
  }

  #entryFor(hash: number, start: number, end: number): number {
    const slots = this.#slots;
    const arena = this.#arena;
    const input = this.#input;
    const mask = slots.length - 2;
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 2) & mask) {
      const entry = slots[slot + 1] as number;
      if (entry === 0) return this.#remember(slot, hash, start, end);
      if (slots[slot] !== hash || arena[entry + 6] !== end - start) continue;
      let at = start;
      for (let from = entry + ENTRY_HEADER; at < end && arena[from] === input[at]; from++) at++;
      if (at === end) return entry;
    }
  }

  #remember(slot: number, hash: number, start: number, end: number): number {
    const arena = this.#arena;
    if (
      this.#entries * 4 >= this.#slots.length ||
      this.#arenaEnd + LONGEST_CACHED * GROWTH * 2 > arena.length
    ) {
      this.#slots.fill(0);
      this.#entries = 0;
      this.#arenaEnd = 1;
      return this.#entryFor(hash, start, end);
    }
    const chunk = analyse(this.#input.toString("utf8", start, end));
    const entry = this.#arenaEnd;
    let at = entry + ENTRY_HEADER;
    for (let from = start; from < end; ) arena[at++] = this.#input[from++] as number;
    const termBytes = Buffer.byteLength(chunk.terms);
    const wholeBytes = arena.write(chunk.terms + chunk.wholes, at) - termBytes;
    arena.writeUInt32LE(chunk.digest, entry);
    arena.writeUInt16LE(termBytes, entry + 4);
    arena[entry + 6] = end - start;
    arena[entry + 7] = chunk.length;
    arena.writeUInt16LE(wholeBytes, entry + 8);
    this.#arenaEnd = at + termBytes + wholeBytes;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = entry;
    this.#entries++;
    return entry;
  }
}

function analyse(chunk: string): { terms: string; wholes: string; length: number; digest: number } {
  let terms = "";
  let wholes = "";
  let length = 0;
  let digest = 0;
  for (const token of tokenize(chunk)) {
    for (const term of token.terms) {
      terms += `${term} `;
      if (/\d/.test(term)) continue;
      for (let i = 0; i < term.length; i++) digest = Math.imul(digest ^ term.charCodeAt(i), 0x01000193);
    }
    length += token.terms.length;
    const whole = wholeTerm(token);
    if (whole) wholes += `${whole} `;
  }
  return { terms, wholes, length, digest: digest >>> 8 };
}

function withRoom(buffer: Buffer<ArrayBuffer>, used: number, needed: number): Buffer<ArrayBuffer> {
  if (used + needed <= buffer.length) return buffer;
  const grown = Buffer.allocUnsafeSlow(Math.max(buffer.length * 2, used + needed));
  buffer.copy(grown, 0, 0, used);
  return grown;
}
