import { floatAt, intAt, List, seek, setInt, shortAt } from "./arrays";
import {
  ABANDONED,
  ALL,
  codes,
  EVENT,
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
  WIKI,
} from "./columns";
import { accepts, salienceOf } from "./host";
import { activate } from "./turns";

/** One part that matches and passes the filter. It is small, since each new page of memory costs microseconds. */
@unmanaged
export class Match {
  part: i32 = 0;
  /** Its turn's row, or 0 for an event. */
  turn: i32 = 0;
  /** BM25, times its weight. */
  text: f32 = 0;
  /** The share of the query that it holds, by rarity, in 65,535ths. */
  held: u16 = 0;
  /** The last clause that added to `held`, and how fully it is held. */
  clause: u8 = 0;
  credit: u8 = 0;
}

/** What is known of 32 consecutive parts. */
@unmanaged
class Block {
  /** A bit for each part that has been judged, and for each that is a match. */
  judged: u32 = 0;
  matching: u32 = 0;
  /** The index of its first match. */
  first: i32 = 0;
}

let blocks: usize = 0;
let matches: usize = 0;
/** By kind and `ABANDONED`. */
let kindWeights: usize = 0;
export let matchCount: i32 = 0;

/**
 * @param blocksAt - Zeros at first, for a block of every 32 parts.
 * @param room - For as many matches as there can be.
 */
export function useMatches(blocksAt: usize, room: usize, kindWeightsAt: usize): void {
  blocks = blocksAt;
  matches = room;
  kindWeights = kindWeightsAt;
}

function blockOf(part: i32): Block {
  return changetype<Block>(blocks + (part >> 5) * offsetof<Block>());
}

export function matchAt(index: i32): Match {
  return changetype<Match>(matches + index * offsetof<Match>());
}

/** The index of a part's match, or -1. */
export function indexOfMatch(part: i32): i32 {
  const block = blockOf(part);
  const bit = u32(1) << part;
  return block.matching & bit ? block.first + popcnt(block.matching & (bit - 1)) : -1;
}

/** For a match's kind, for being abandoned, and for an event's salience. */
export function weightOf(part: i32, code: i32): f32 {
  const weight = floatAt(kindWeights, code & (KIND | ABANDONED));
  return (code & KIND) === EVENT ? weight * salienceOf(part) : weight;
}

export function exclude(list: List): void {
  for (let i = 0; i < list.length; i++)
    blockOf(intAt(list.parts, i)).judged |= u32(1) << intAt(list.parts, i);
}

/**
 * Marks each visible part of a list that passes the filter as a match. Returns how many the filter hid.
 *
 * @param mask - By session: 0 when none of it passes, 1 when only kind and time decide, and more to ask the host.
 * @param hasMatch - Set for each session that gains one.
 */
export function admit(list: List, mask: usize, kinds: i32, since: f64, before: f64, hasMatch: usize): i32 {
  const parts = list.parts;
  const length = list.length;
  let hidden = 0;
  for (let i = 0, span = 0; i < length; ) {
    span = spanOf(intAt(parts, i), span);
    const end = endOf(span);
    const session = sessionOf(span);
    const reach = load<u8>(mask + session);
    const share = reach === 0 ? NONE : shareWithin(span, since, before);
    const isCertain = share === ALL && reach === 1;
    const allowed = share === NONE ? 0 : kinds;
    for (; i < length; i++) {
      const part = intAt(parts, i);
      if (part >= end) break;
      const code = shortAt(codes, part);
      const block = blockOf(part);
      const bit = u32(1) << part;
      if ((code & VISIBLE) === 0 || block.judged & bit) continue;
      block.judged |= bit;
      if ((allowed >> (code & KIND)) & 1 && (isCertain || accepts(part))) {
        block.matching |= bit;
        store<u8>(hasMatch + session, 1);
      } else hidden++;
    }
  }
  return hidden;
}

/** Lists the marked parts in ascending order, and returns how many there are. */
export function collect(partLimit: i32): i32 {
  let count = 0;
  let run = -1;
  let runEnd = 0;
  let turn = 0;
  for (let start = 0; start < partLimit; start += 32) {
    const block = blockOf(start);
    if (block.matching === 0) continue;
    block.first = count;
    for (let bits = block.matching; bits !== 0; bits &= bits - 1) {
      const part = start + ctz(bits);
      const match = matchAt(count++);
      if (part >= runEnd) {
        run = max(seek(runs, runCount, RUN_FIELDS, part + 1, run + 1) - 1, 0);
        runEnd = run + 1 < runCount ? intAt(runs, (run + 1) * RUN_FIELDS) : i32.MAX_VALUE;
        turn = intAt(runs, run * RUN_FIELDS + 1);
        if (turn !== 0) activate(turn, changetype<usize>(match));
      }
      match.part = part;
      match.turn = turn;
      match.text = 0;
      match.held = 0;
      match.clause = 0;
    }
  }
  matchCount = count;
  return count;
}

/**
 * Counts a list in each session, weighed by the share of each kind. Returns how many visible parts hold it in the
 * sessions that `counted` marks. Passages do not count, so that building a wiki leaves the order of history alone.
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
      if ((code & VISIBLE) === 0 || (code & KIND) === WIKI) continue;
      inSpan++;
      count += shortAt(counts, i) * load<u8>(shares + (code & KIND));
    }
    const session = sessionOf(span);
    holders += inSpan * load<u8>(counted + session);
    setInt(sessionCounts, session, intAt(sessionCounts, session) + count);
  }
  return holders;
}
