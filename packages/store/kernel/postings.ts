import { intAt, List, seek, setFloat, setInt, setShort, shortAt } from "./arrays";
import { readParts, skipPositions } from "./lists";
import { readFrom, readVarint } from "./varint";

/** Words this far apart still count as near, for less. */
const NEAR = 8;

/** Adds the `count` parts of a stored list to `into`, counting from `first`. Returns false if it is damaged. */
export function decode(start: usize, end: usize, count: i32, first: i32, partLimit: i32, into: List): bool {
  const counts = into.counts;
  const starts = into.starts;
  let i = into.length;
  let at = readParts(start, end, count, first, partLimit, into);
  if (at === 0) return false;
  for (const length = into.length; i < length; i++) {
    setInt(starts, i, i32(at));
    at = skipPositions(at, end, shortAt(counts, i));
  }
  return at === end;
}

/** Writes the positions of an entry to `into`, and returns how many there are. */
export function positions(list: List, index: i32, into: usize): i32 {
  const count = shortAt(list.counts, index);
  readFrom(intAt(list.starts, index));
  for (let i = 0, position = 0; i < count; i++) {
    position += readVarint();
    setInt(into, i, position);
  }
  return count;
}

export function either(a: List, b: List, into: List): void {
  let length = 0;
  for (let i = 0, j = 0; i < a.length || j < b.length; length++) {
    const fromA = i < a.length ? intAt(a.parts, i) : i32.MAX_VALUE;
    const fromB = j < b.length ? intAt(b.parts, j) : i32.MAX_VALUE;
    let count = 0;
    if (fromA <= fromB) count += shortAt(a.counts, i++);
    if (fromB <= fromA) count += shortAt(b.counts, j++);
    setInt(into.parts, length, min(fromA, fromB));
    setShort(into.counts, length, count);
  }
  into.length = length;
}

/** What is left of the counts of `a` without those of `b`. */
export function subtract(a: List, b: List, into: List): void {
  let length = 0;
  for (let i = 0, j = 0; i < a.length; i++) {
    const part = intAt(a.parts, i);
    j = seek(b.parts, b.length, 1, part, j);
    const isShared = j < b.length && intAt(b.parts, j) === part;
    const count = shortAt(a.counts, i) - (isShared ? shortAt(b.counts, j) : 0);
    if (count <= 0) continue;
    setInt(into.parts, length, part);
    setShort(into.counts, length++, count);
  }
  into.length = length;
}

/** Sorts and adds up entries that are in no order. `totals` is a zero for each part. */
export function gather(entries: List, totals: usize, partLimit: i32, into: List): void {
  for (let i = 0; i < entries.length; i++) {
    const part = intAt(entries.parts, i);
    setShort(totals, part, shortAt(totals, part) + shortAt(entries.counts, i));
  }
  let length = 0;
  for (let part = 0; part < partLimit; part++) {
    if ((part & 3) === 0 && load<u64>(totals + (part << 1)) === 0) part += 3;
    else if (shortAt(totals, part) !== 0) {
      setInt(into.parts, length, part);
      setShort(into.counts, length++, shortAt(totals, part));
    }
  }
  into.length = length;
}

/**
 * The parts of `shortest` that all `lists` hold. `indexes` is a zero for each list. Given room for two lists of
 * positions, it keeps only parts in which the lists' terms follow one another, and counts how often they do.
 */
export function intersect(
  shortest: List,
  lists: usize,
  count: i32,
  indexes: usize,
  room: usize,
  into: List,
): void {
  let length = 0;
  for (let i = 0; i < shortest.length; i++) {
    const part = intAt(shortest.parts, i);
    let held = 0;
    for (; held < count; held++) {
      const list = changetype<List>(intAt(lists, held));
      const index = list === shortest ? i : seek(list.parts, list.length, 1, part, intAt(indexes, held));
      setInt(indexes, held, index);
      if (index === list.length || intAt(list.parts, index) !== part) break;
    }
    const times = held < count ? 0 : room === 0 ? 1 : sequences(lists, count, indexes, room);
    if (times === 0) continue;
    setInt(into.parts, length, part);
    setShort(into.counts, length++, times);
  }
  into.length = length;
}

function sequences(lists: usize, count: i32, indexes: usize, ends: usize): i32 {
  const next = ends + (0x10000 << 2);
  let alive = positions(changetype<List>(intAt(lists, 0)), intAt(indexes, 0), ends);
  for (let term = 1; term < count && alive > 0; term++) {
    const nextCount = positions(changetype<List>(intAt(lists, term)), intAt(indexes, term), next);
    let kept = 0;
    for (let i = 0, j = 0; i < alive && j < nextCount; ) {
      const gap = intAt(next, j) - intAt(ends, i);
      if (gap === 1) setInt(ends, kept++, intAt(next, j));
      if (gap >= 1) i++;
      else j++;
    }
    alive = kept;
  }
  return alive;
}

export function indexOf(list: List, part: i32): i32 {
  const index = seek(list.parts, list.length, 1, part, 0);
  return index < list.length && intAt(list.parts, index) === part ? index : -1;
}

/**
 * For each of `parts`, adds to `totals` how near two terms stand in it, from 0 to 1, times `scale`.
 * They were typed apart, so where `joined` holds them as one identifier, that is not the exact form.
 */
export function addCloseness(
  first: List,
  second: List,
  joined: List,
  parts: usize,
  count: i32,
  room: usize,
  scale: f32,
  totals: usize,
): void {
  const seconds = room + (0x10000 << 2);
  for (let at = 0; at < count; at++) {
    const part = intAt(parts, at);
    const firstIndex = indexOf(first, part);
    const secondIndex = firstIndex < 0 ? -1 : indexOf(second, part);
    if (secondIndex < 0) continue;
    const firstCount = positions(first, firstIndex, room);
    const secondCount = positions(second, secondIndex, seconds);
    let closeness: f32 = 0;
    for (let i = 0, j = 0; i < firstCount && j < secondCount; ) {
      const gap = intAt(seconds, j) - intAt(room, i);
      if (gap === 1) {
        closeness = indexOf(joined, part) < 0 ? 1 : 0.7;
        break;
      }
      if (gap !== 0 && abs(gap) <= NEAR) closeness = max<f32>(closeness, 0.6 - f32(abs(gap)) / f32(NEAR * 4));
      if (gap >= 1) i++;
      else j++;
    }
    setFloat(totals, at, load<f32>(totals + (at << 2)) + closeness * scale);
  }
}
