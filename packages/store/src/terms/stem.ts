import { stemOf } from "@backtrail/ranking";

const LETTER_BITS = 5;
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

/** Replaces a word of the letters a to z with its stem, and returns the length of that. */
export function stemInPlace(bytes: Buffer, start: number, length: number): number {
  const end = start + length;
  if (length <= 2 || MAY_CHANGE[endingOf(bytes[end - 2] as number, bytes[end - 1] as number)] === 0)
    return length;
  const stem = stemOf(bytes.toString("latin1", start, end));
  for (let i = 0; i < stem.length; i++) bytes[start + i] = stem.charCodeAt(i);
  return stem.length;
}
