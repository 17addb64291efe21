// The stretch of a text that holds most of a query. A long log holds many words by chance, but not side by side.
import { intAt, List, setFloat, shortAt } from "./arrays";
import { indexOf } from "./postings";

/** A word to look for, and where the walk through its positions in one part stands. */
@unmanaged
class Word {
  /** A list with positions, and the list of the parts in which those count. */
  term: usize = 0;
  gate: usize = 0;
  /** The words of one clause follow one another, and only the heaviest in a stretch counts. */
  clause: i32 = 0;
  /** Its share of the query, in 65,535ths. */
  weight: i32 = 0;
  cursor: usize = 0;
  left: i32 = 0;
  next: i32 = 0;
  last: i32 = 0;
}

const ENDED = i32.MAX_VALUE;

function wordAt(words: usize, index: i32): Word {
  return changetype<Word>(words + index * offsetof<Word>());
}

function advance(word: Word): void {
  if (word.left-- === 0) {
    word.next = ENDED;
    return;
  }
  let delta = 0;
  let byte = 128;
  while (byte > 127) {
    byte = load<u8>(word.cursor++);
    delta = (delta << 7) | (byte & 127);
  }
  word.next += delta;
}

function heldSince(words: usize, count: i32, from: i32): i32 {
  let total = 0;
  for (let i = 0, clause = -1, best = 0; i < count; i++) {
    const word = wordAt(words, i);
    if (word.last < from) continue;
    if (word.clause !== clause) best = 0;
    clause = word.clause;
    total += max(word.weight - best, 0);
    best = max(best, word.weight);
  }
  return total;
}

/** For each of `parts`, writes the greatest share of the query that stands within `width` words, from 0 to 1. */
export function bestPassages(
  words: usize,
  count: i32,
  parts: usize,
  partCount: i32,
  width: i32,
  into: usize,
): void {
  for (let at = 0; at < partCount; at++) {
    const part = intAt(parts, at);
    for (let i = 0; i < count; i++) {
      const word = wordAt(words, i);
      const term = changetype<List>(word.term);
      const index = indexOf(changetype<List>(word.gate), part) < 0 ? -1 : indexOf(term, part);
      word.left = index < 0 ? 0 : shortAt(term.counts, index);
      word.cursor = index < 0 ? 0 : intAt(term.starts, index);
      word.next = 0;
      word.last = i32.MIN_VALUE;
      advance(word);
    }
    let best = 0;
    while (count > 0) {
      let first = wordAt(words, 0);
      for (let i = 1; i < count; i++) if (wordAt(words, i).next < first.next) first = wordAt(words, i);
      const position = first.next;
      if (position === ENDED) break;
      const isNew = first.last < position - width;
      first.last = position;
      if (isNew) best = max(best, heldSince(words, count, position - width));
      advance(first);
    }
    setFloat(into, at, f32(best) / 0xffff);
  }
}
