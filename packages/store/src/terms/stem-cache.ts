import { stemOf } from "@backtrail/ranking";

/** Two hashes of the word, the edit that gives its stem, and padding to half a cache line. */
const ENTRY = 4;
const LETTER_BITS = 5;
const CUT_BITS = 7;
const MOST_ADDED = 4;
const BEFORE_A = "a".charCodeAt(0) - 1;

/** By a word's last two letters, 1 if some rule of the Porter2 stemmer could apply. A test checks the rest. */
const MAY_CHANGE = new Uint8Array(1 << (2 * LETTER_BITS));
const endingOf = (before: number, last: number) => ((before - BEFORE_A) << LETTER_BITS) | (last - BEFORE_A);
for (const ending of "al ci ed er gi ic li ll ng nt on or sm st ti ul".split(" ")) {
  MAY_CHANGE[endingOf(ending.charCodeAt(0), ending.charCodeAt(1))] = 1;
}
for (let before = BEFORE_A + 1; before <= BEFORE_A + 26; before++) {
  for (const last of "esy") MAY_CHANGE[endingOf(before, last.charCodeAt(0))] = 1;
}

/** False for most words of the letters a to z that are their own stem. */
export function mayHaveStem(word: Uint8Array, length: number): boolean {
  return length > 2 && MAY_CHANGE[endingOf(word[length - 2] as number, word[length - 1] as number)] === 1;
}

/** Stems words of the letters a to z where they lie, without making a string of those that it has met. */
export class StemCache {
  readonly #entries: Int32Array;

  /** @param capacity - How many words to remember. A power of two. */
  constructor(capacity: number) {
    this.#entries = new Int32Array(capacity * ENTRY);
  }

  /**
   * Replaces the word in the first `end` bytes with its stem, and returns where that ends.
   * A word is known by two independent 32-bit hashes, the second of which is never 0.
   */
  stem(bytes: Uint8Array, end: number, first: number, second: number): number {
    const entries = this.#entries;
    const slot = (first ^ (first >>> 13)) & (entries.length - ENTRY);
    if (entries[slot] !== first || entries[slot + 1] !== second) {
      return this.#learn(bytes, end, slot, first, second);
    }
    const edit = entries[slot + 2] as number;
    let at = end - (edit & ((1 << CUT_BITS) - 1));
    for (let added = edit >> CUT_BITS; added !== 0; added >>= LETTER_BITS) {
      bytes[at++] = BEFORE_A + (added & ((1 << LETTER_BITS) - 1));
    }
    return at;
  }

  #learn(bytes: Uint8Array, end: number, slot: number, first: number, second: number): number {
    let word = "";
    for (let i = 0; i < end; i++) word += String.fromCharCode(bytes[i] as number);
    const stem = stemOf(word);
    let kept = 0;
    while (kept < stem.length && kept < end && bytes[kept] === stem.charCodeAt(kept)) kept++;
    let added = 0;
    for (let i = stem.length - 1; i >= kept; i--) {
      bytes[i] = stem.charCodeAt(i);
      added = (added << LETTER_BITS) | (stem.charCodeAt(i) - BEFORE_A);
    }
    if (stem.length - kept <= MOST_ADDED) {
      this.#entries[slot] = first;
      this.#entries[slot + 1] = second;
      this.#entries[slot + 2] = (added << CUT_BITS) | (end - kept);
    }
    return stem.length;
  }
}
