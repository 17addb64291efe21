// What the index knows of every part. src/columns/layout.ts describes it.
import { intAt, seek } from "./arrays";

export const KIND = 15;
export const EVENT = 4;
export const WIKI = 5;
export const ABANDONED = 16;
export const VISIBLE = 32;

export const SPAN_FIELDS = 4;
export const RUN_FIELDS = 3;
export const DETAIL_PAGE_BITS = 6;
const DETAIL_BYTES = 5;
/** From this label on, a part's actions must be looked up. */
export const LOOK_UP = 0xe0;

export let codes: usize = 0;
export let spans: usize = 0;
export let spanCount: i32 = 0;
export let runs: usize = 0;
export let runCount: i32 = 0;

export function setColumns(
  codesAt: usize,
  spansAt: usize,
  spansLength: i32,
  runsAt: usize,
  runsLength: i32,
): void {
  codes = codesAt;
  spans = spansAt;
  spanCount = spansLength;
  runs = runsAt;
  runCount = runsLength;
}

let details: usize = 0;
/** The position of each page of details. One that is not loaded reads as the zeros at position 0. */
export let detailPages: usize = 0;

export function setDetails(detailsAt: usize, pagesAt: usize): void {
  details = detailsAt;
  detailPages = pagesAt;
}

/** The address of a part's details. */
export function detailsOf(part: i32): usize {
  const page = intAt(detailPages, part >> DETAIL_PAGE_BITS);
  return details + ((page << DETAIL_PAGE_BITS) + (part & ((1 << DETAIL_PAGE_BITS) - 1))) * DETAIL_BYTES;
}

/** The span of a part, looking forward from the span `from`. */
export function spanOf(part: i32, from: i32): i32 {
  return max(seek(spans, spanCount, SPAN_FIELDS, part + 1, from) - 1, 0);
}

/** The first part after a span. */
export function endOf(span: i32): i32 {
  return span + 1 < spanCount ? intAt(spans, (span + 1) * SPAN_FIELDS) : i32.MAX_VALUE;
}

export function sessionOf(span: i32): i32 {
  return intAt(spans, span * SPAN_FIELDS + 1);
}

export const NONE = 0;
export const SOME = 1;
export const ALL = 2;

/** How many of a span's parts can be from `since` up to `before`, in epoch seconds. */
export function shareWithin(span: i32, since: f64, before: f64): i32 {
  const earliest = f64(u32(intAt(spans, span * SPAN_FIELDS + 2)));
  const latest = f64(u32(intAt(spans, span * SPAN_FIELDS + 3)));
  if (latest < since || earliest >= before) return NONE;
  return earliest >= since && latest < before ? ALL : SOME;
}
