// Counts the matches for the facets of a search.
import { intAt, seek, setInt, shortAt } from "./arrays";
import {
  codes,
  DETAIL_PAGE_BITS,
  detailPages,
  detailsOf,
  endOf,
  KIND,
  LOOK_UP,
  sessionOf,
  spanOf,
} from "./columns";

/** Every time zone starts its days at a multiple of this. */
const QUARTER_SECONDS: u32 = 900;

/** Where the counts go. `PartCounts` of the host has the same order. */
@unmanaged
export class Counts {
  /** Zeros at first: a count for each kind, for each label of a transcript's part, and for each session. */
  kinds: usize = 0;
  labels: usize = 0;
  sessions: usize = 0;
  /** Room for every part. It gets those of which the columns do not tell all: events, passages and `LOOK_UP`. */
  others: usize = 0;
  otherCount: i32 = 0;
  /** In epoch seconds, and 0 when no part has a time. */
  oldest: u32 = 0;
  newest: u32 = 0;
}

/** Writes the pages of details that these parts need and that are not loaded, and returns how many there are. */
export function missingDetails(parts: usize, length: i32, into: usize): i32 {
  let count = 0;
  for (let i = 0; i < length; ) {
    const page = intAt(parts, i) >> DETAIL_PAGE_BITS;
    if (intAt(detailPages, page) === 0) setInt(into, count++, page);
    i = seek(parts, length, 1, (page + 1) << DETAIL_PAGE_BITS, i + 1);
  }
  return count;
}

function increment(array: usize, index: i32): void {
  setInt(array, index, intAt(array, index) + 1);
}

function timeOf(part: i32): u32 {
  return load<u32>(detailsOf(part), 0, 1);
}

export function countParts(parts: usize, length: i32, counts: Counts): void {
  for (let i = 0, span = 0, end = 0, session = 0; i < length; i++) {
    const part = intAt(parts, i);
    if (part >= end) {
      span = spanOf(part, span);
      end = endOf(span);
      session = sessionOf(span);
    }
    const label: i32 = load<u8>(detailsOf(part), 4);
    increment(counts.kinds, shortAt(codes, part) & KIND);
    increment(counts.sessions, session);
    if (session !== 0) increment(counts.labels, label);
    if (session === 0 || label >= LOOK_UP) setInt(counts.others, counts.otherCount++, part);
    const time = timeOf(part);
    if (time > counts.newest) counts.newest = time;
    if (time !== 0 && (time < counts.oldest || counts.oldest === 0)) counts.oldest = time;
  }
}

/**
 * Writes a time and a count for each quarter of an hour that has parts, and returns how many there are.
 *
 * @param table - Zeros, for each quarter from that of the oldest part to that of the newest.
 */
export function countQuarters(parts: usize, length: i32, counts: Counts, table: usize, into: usize): i32 {
  const first = counts.oldest / QUARTER_SECONDS;
  for (let i = 0; i < length; i++) {
    const time = timeOf(intAt(parts, i));
    if (time !== 0) increment(table, time / QUARTER_SECONDS - first);
  }
  let found = 0;
  for (let quarter = first, last = counts.newest / QUARTER_SECONDS; quarter <= last; quarter++) {
    const count = intAt(table, quarter - first);
    if (count === 0) continue;
    setInt(into, found * 2, max(quarter * QUARTER_SECONDS, counts.oldest));
    setInt(into, found++ * 2 + 1, count);
  }
  return found;
}
