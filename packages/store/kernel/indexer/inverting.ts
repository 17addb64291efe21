// Turns the tokens of some texts into a segment, by a counting sort.
import { intAt, setInt, setShort } from "../arrays";
import { writeVarint } from "../varint";
import { allocate, compare, roomIn, sizeOf, sortKey } from "./memory";
import { CODE, dropTokens, tokens, WHOLE } from "./splitting";
import { bytesOf, Word } from "./words";
import { endTerm, list, positions, roomForParts, startSegment } from "./writing";

/** Counts have 16 bits, so later positions of a term in a part are left out. */
const MOST_POSITIONS = 0xffff;

/** A term of the segment. */
@unmanaged
class Entry {
  key: u64 = 0;
  word: usize = 0;
  /** Its index in `starts` and `ends`. */
  number: i32 = 0;
}

/** For each term, the addresses between which its places lie. A place is a part and a position. */
let starts: usize = 0;
let ends: usize = 0;

function entryAt(entries: usize, index: i32): Entry {
  return changetype<Entry>(entries + index * offsetof<Entry>());
}

export function invert(): void {
  const total = sizeOf(tokens) >> 2;
  const entries = allocate(total * offsetof<Entry>());
  ends = allocate(total << 2);
  const count = countTerms(entries);
  starts = allocate(count << 2);
  for (let i = 0, at = i32(allocate(total << 3)); i < count; i++) {
    const room = intAt(ends, i) << 3;
    setInt(starts, i, at);
    setInt(ends, i, at);
    at += room;
  }
  sortPlaces();
  dropTokens();
  const sorted = sortEntries(entries, allocate(count * offsetof<Entry>()), count);
  startSegment(count * 16, total * 4);
  for (let i = 0; i < count; i++) {
    const entry = entryAt(sorted, i);
    const word = changetype<Word>(entry.word);
    word.number = 0;
    addPlaces(intAt(starts, entry.number), intAt(ends, entry.number));
    endTerm(bytesOf(word), word.length);
  }
}

/** Numbers the terms from 1, puts those numbers into the tokens, and counts each in `ends`. Returns how many there are. */
function countTerms(entries: usize): i32 {
  let count = 0;
  for (let at = tokens.start, end = tokens.end; at < end; at += 4) {
    const token = load<i32>(at);
    if (token <= CODE) continue;
    const word = changetype<Word>(token & ~WHOLE);
    if (word.number === 0) {
      const entry = entryAt(entries, count);
      entry.key = sortKey(bytesOf(word), word.length);
      entry.word = changetype<usize>(word);
      entry.number = count;
      setInt(ends, count, 0);
      word.number = ++count;
    }
    setInt(ends, word.number - 1, intAt(ends, word.number - 1) + 1);
    store<i32>(at, (word.number << 2) | (token & WHOLE));
  }
  return count;
}

/** A whole identifier takes no position. Code repeats it, and counts it once: its parts still count each time. */
function sortPlaces(): void {
  let part = -1;
  let position = 0;
  let isCode = false;
  for (let at = tokens.start, end = tokens.end; at < end; at += 4) {
    const token = load<i32>(at);
    if (token <= CODE) {
      part++;
      position = 0;
      isCode = token === CODE;
      continue;
    }
    const number = (token >> 2) - 1;
    const place = intAt(ends, number);
    if (token & WHOLE && isCode && place !== intAt(starts, number) && load<i32>(place - 8) === part) continue;
    store<i32>(place, part);
    store<i32>(place, token & WHOLE ? 0 : position++, 4);
    setInt(ends, number, place + 8);
  }
}

function addPlaces(start: usize, end: usize): void {
  roomForParts(i32(end - start) >> 3);
  let to = roomIn(positions, end - start);
  for (let at = start; at < end; ) {
    const part = load<i32>(at);
    let count = 0;
    for (let last = 0; at < end && load<i32>(at) === part; at += 8) {
      if (count++ < MOST_POSITIONS) to = writeVarint(to, load<i32>(at, 4) - last);
      last = load<i32>(at, 4);
    }
    setInt(list.parts, list.length, part);
    setShort(list.counts, list.length++, count);
  }
  positions.end = to;
}

/** A merge sort. Returns whichever of the two arrays holds the result. */
function sortEntries(entries: usize, spare: usize, count: i32): usize {
  const size = usize(count) * offsetof<Entry>();
  let from = entries;
  let to = spare;
  for (let width = offsetof<Entry>(); width < size; width <<= 1) {
    for (let at: usize = 0; at < size; at += width * 2)
      mergeRuns(from + at, from + min(at + width, size), from + min(at + width * 2, size), to + at);
    const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

function mergeRuns(start: usize, middle: usize, end: usize, into: usize): void {
  for (let left = start, right = middle, to = into; left < middle || right < end; to += offsetof<Entry>()) {
    let isLeft = right === end;
    if (left < middle && right < end) {
      const a = changetype<Entry>(left);
      const b = changetype<Entry>(right);
      isLeft =
        a.key === b.key ? sortsBefore(changetype<Word>(a.word), changetype<Word>(b.word)) : a.key < b.key;
    }
    // Which run is next cannot be predicted, so there is no branch on it.
    const step = usize(isLeft) * offsetof<Entry>();
    const next = select<usize>(left, right, isLeft);
    store<u64>(to, load<u64>(next));
    store<u64>(to, load<u64>(next, 8), 8);
    left += step;
    right += offsetof<Entry>() - step;
  }
}

function sortsBefore(a: Word, b: Word): bool {
  return compare(bytesOf(a), a.length, bytesOf(b), b.length) < 0;
}
