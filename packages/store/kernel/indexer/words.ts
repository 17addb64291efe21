// A table of the words that have been met, so that each is stemmed once and no string is made of it again.
import { clear } from "../arrays";
import { stem } from "./host";
import { allocate, copy, headOf } from "./memory";

/** A word or a term. Its bytes follow it, filled up with zeros to a multiple of eight. */
@unmanaged
export class Word {
  /** The next in its bucket. */
  next: usize = 0;
  length: i32 = 0;
  /** The term that it is indexed as, once it has been met in a text. */
  term: usize = 0;
  /** What it adds to a text's digest, or 0 if it has a digit. */
  hash: i32 = 0;
  /** While a segment is made, one more than its number there. */
  number: i32 = 0;
  padding: i32 = 0;
}

const BUCKET_BITS = 19;
const GOLDEN: u32 = 0x9e3779b1;
const FNV_PRIME = 0x01000193;
/** Makes ASCII letters small. Digits have this bit already. */
export const SMALL: u64 = (u64(0x20202020) << 32) | 0x20202020;
/** More than a word that is stemmed, or a whole identifier with its mark, can take. */
export const WORD_ROOM = 128;

let buckets: usize = 0;
let stemmed: usize = 0;

/** @param isUsed - The memory is not new, and may hold anything. */
export function startWords(isUsed: bool): void {
  buckets = allocate(4 << BUCKET_BITS);
  if (isUsed) clear(buckets, 4 << BUCKET_BITS);
  stemmed = allocate(WORD_ROOM);
}

export function bytesOf(word: Word): usize {
  return changetype<usize>(word) + offsetof<Word>();
}

function mix(hash: u32, bytes: u64): u32 {
  return (rotl<u32>((hash ^ u32(bytes)) * GOLDEN, 15) ^ u32(bytes >> 32)) * GOLDEN;
}

/** The entry for some bytes, each with the bits of `fold` set. It is added if it is new. */
export function find(start: usize, length: i32, fold: u64): Word {
  const head = headOf(start, length, fold);
  let hash = mix(0, head);
  for (let at = 8; at < length; at += 8) hash = mix(hash, headOf(start + at, length - at, fold));
  // An entry starts with its link to the next, just like a bucket.
  let link = buckets + ((hash >> (32 - BUCKET_BITS)) << 2);
  for (; load<usize>(link) !== 0; link = load<usize>(link)) {
    const known = changetype<Word>(load<usize>(link));
    if (known.length !== length || load<u64>(bytesOf(known)) !== head) continue;
    let at = 8;
    while (at < length && load<u64>(bytesOf(known) + at) === headOf(start + at, length - at, fold)) at += 8;
    if (at >= length) return known;
  }
  const word = changetype<Word>(allocate(offsetof<Word>() + length));
  word.next = 0;
  word.length = length;
  word.term = 0;
  word.number = 0;
  for (let at = 0; at < length; at += 8)
    store<u64>(bytesOf(word) + at, headOf(start + at, length - at, fold));
  store<usize>(link, changetype<usize>(word));
  return word;
}

/** Finds the term and the hash of a word of ASCII, or of a whole identifier with its mark. */
export function learn(word: Word): void {
  const bytes = bytesOf(word);
  let letters = 0;
  let hash = 0;
  word.term = changetype<usize>(word);
  word.hash = 0;
  // The marks sort before the digits.
  for (; letters < word.length && load<u8>(bytes + letters) >= 0x30; letters++) {
    if (load<u8>(bytes + letters) <= 0x39) return;
    hash = (hash ^ load<u8>(bytes + letters)) * FNV_PRIME;
  }
  word.hash = hash;
  copy(stemmed, bytes, letters);
  const end = copy(stemmed + stem(stemmed, letters), bytes + letters, word.length - letters);
  word.term = changetype<usize>(find(stemmed, i32(end - stemmed), 0));
}
