import { floatAt, intAt, List, seek, setInt, shortAt } from "./arrays";
import {
  ABANDONED,
  ALL,
  codes,
  endOf,
  KIND,
  NONE,
  RUN_FIELDS,
  runCount,
  runs,
  sessionOf,
  shareWithin,
  spanOf,
  VISIBLE,
} from "./columns";
import { accepts, salienceOf } from "./host";

const LEFT_OUT = -1;

/** One part that matches and passes the filter. */
@unmanaged
export class Match {
  part: i32 = 0;
  span: i32 = 0;
  /** Its turn's row, or 0 for an event. */
  turn: i32 = 0;
  /** For its kind, for being abandoned, and for an event's salience. */
  weight: f32 = 0;
  /** BM25, times the weight. */
  text: f32 = 0;
  /** The sum of the rarities of the clauses that it holds. */
  held: f32 = 0;
  /** The last clause that added to `held`, and how fully it is held. */
  clause: u16 = 0;
  credit: u16 = 0;
}

/** For each part, the address of its match, or 0 or `LEFT_OUT`. */
export let slots: usize = 0;
export let matches: usize = 0;
export let matchCount: i32 = 0;
let hiddenCount: i32 = 0;
/** By kind and `ABANDONED`. */
export let kindWeights: usize = 0;

/** @param room - For as many matches as there can be. The counts start again. */
export function useMatches(slotsAt: usize, room: usize, kindWeightsAt: usize): void {
  slots = slotsAt;
  matches = room;
  kindWeights = kindWeightsAt;
  matchCount = 0;
  hiddenCount = 0;
}

export function matchAt(index: i32): Match {
  return changetype<Match>(matches + index * offsetof<Match>());
}

export function matched(): i32 {
  return matchCount;
}

export function hidden(): i32 {
  return hiddenCount;
}

export function exclude(list: List): void {
  for (let i = 0; i < list.length; i++) setInt(slots, intAt(list.parts, i), LEFT_OUT);
}

/**
 * Makes a match of each visible part of a list that passes the filter.
 *
 * @param mask - By session: 0 when none of it passes, 1 when only kind and time decide, and more to ask the host.
 * @param hasMatch - Set for each session that gains one.
 */
export function admit(list: List, mask: usize, kinds: i32, since: f64, before: f64, hasMatch: usize): void {
  const parts = list.parts;
  const length = list.length;
  let run = 0;
  for (let i = 0, span = 0; i < length; ) {
    span = spanOf(intAt(parts, i), span);
    const end = endOf(span);
    const session = sessionOf(span);
    const reach = load<u8>(mask + session);
    const share = reach === 0 ? NONE : shareWithin(span, since, before);
    const isCertain = share === ALL && reach === 1;
    const countBefore = matchCount;
    for (; i < length && intAt(parts, i) < end; i++) {
      const part = intAt(parts, i);
      const code = shortAt(codes, part);
      if ((code & VISIBLE) === 0 || intAt(slots, part) !== 0) continue;
      if (share === NONE || ((kinds >> (code & KIND)) & 1) === 0 || !(isCertain || accepts(part))) {
        setInt(slots, part, LEFT_OUT);
        hiddenCount++;
        continue;
      }
      if (run + 1 < runCount && intAt(runs, (run + 1) * RUN_FIELDS) <= part) {
        run = seek(runs, runCount, RUN_FIELDS, part + 1, run + 1) - 1;
      }
      const match = matchAt(matchCount++);
      match.part = part;
      match.span = span;
      match.text = 0;
      match.held = 0;
      match.clause = 0;
      match.turn = intAt(runs, run * RUN_FIELDS + 1);
      match.weight = floatAt(kindWeights, code & (KIND | ABANDONED)) * (session === 0 ? salienceOf(part) : 1);
      setInt(slots, part, changetype<i32>(match));
    }
    if (matchCount > countBefore) store<u8>(hasMatch + session, 1);
  }
}

/**
 * Counts a list in each session, weighed by the share of each kind. Returns how many visible parts hold it in the
 * sessions that `counted` marks.
 */
export function tally(list: List, counted: usize, shares: usize, sessionCounts: usize): i32 {
  const parts = list.parts;
  const counts = list.counts;
  const length = list.length;
  let holders = 0;
  for (let i = 0, span = 0; i < length; ) {
    span = spanOf(intAt(parts, i), span);
    const end = endOf(span);
    let inSpan = 0;
    let count = 0;
    for (; i < length && intAt(parts, i) < end; i++) {
      const code = shortAt(codes, intAt(parts, i));
      if ((code & VISIBLE) === 0) continue;
      inSpan++;
      count += shortAt(counts, i) * load<u8>(shares + (code & KIND));
    }
    const session = sessionOf(span);
    holders += inSpan * load<u8>(counted + session);
    setInt(sessionCounts, session, intAt(sessionCounts, session) + count);
  }
  return holders;
}
