import { stemOf } from "@backtrail/ranking";

/** Two hashes of the word, the edit that gives its stem, and padding to half a cache line. */
const ENTRY = 4;
const LETTER_BITS = 5;
const CUT_BITS = 7;
const MOST_ADDED = 4;
const BEFORE_A = "a".charCodeAt(0) - 1;

/** Stems words of the letters a to z where they lie, without making a string of those that it has met. */
export class StemCache {
  readonly #entries: Int32Array;

  /** @param capacity - How many words to remember. A power of two. */
  constructor(capacity: number) {
    this.#entries = new Int32Array(capacity * ENTRY);
  }

  /**
   * Replaces the word from `start` to `end` with its stem, and returns where that ends.
   * A word is known by two independent 32-bit hashes, the second of which is never 0.
   */
  stem(bytes: Buffer, start: number, end: number, first: number, second: number): number {
    const entries = this.#entries;
    const slot = (first ^ (first >>> 13)) & (entries.length - ENTRY);
    if (entries[slot] !== first || entries[slot + 1] !== second) {
      return this.#learn(bytes, start, end, slot, first, second);
    }
    const edit = entries[slot + 2] as number;
    let at = end - (edit & ((1 << CUT_BITS) - 1));
    for (let added = edit >> CUT_BITS; added !== 0; added >>= LETTER_BITS) {
      bytes[at++] = BEFORE_A + (added & ((1 << LETTER_BITS) - 1));
    }
    return at;
  }

  #learn(bytes: Buffer, start: number, end: number, slot: number, first: number, second: number): number {
    const stem = stemOf(bytes.toString("latin1", start, end));
    let kept = 0;
    while (kept < stem.length && start + kept < end && bytes[start + kept] === stem.charCodeAt(kept)) kept++;
    let added = 0;
    for (let i = stem.length - 1; i >= kept; i--) {
      bytes[start + i] = stem.charCodeAt(i);
      added = (added << LETTER_BITS) | (stem.charCodeAt(i) - BEFORE_A);
    }
    if (stem.length - kept <= MOST_ADDED) {
      this.#entries[slot] = first;
      this.#entries[slot + 1] = second;
      this.#entries[slot + 2] = (added << CUT_BITS) | (end - start - kept);
    }
    return start + stem.length;
  }
}
