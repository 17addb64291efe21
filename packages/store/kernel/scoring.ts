// docs/ranking.md explains each part of a score.
import { floatAt, intAt, List, setFloat, shortAt } from "./arrays";
import { ABANDONED, ALL, codes, KIND, NONE, sessionOf, shareWithin } from "./columns";
import { timeOf } from "./host";
import { Match, matchAt, matchCount, slots } from "./matching";
import { activate, turnAt } from "./turns";

const FULL_CREDIT = 60_000;

/** The host's weights and statistics. `SCORING_FIELDS` there has the same order. */
@unmanaged
export class Scoring {
  session: f64 = 0;
  period: f64 = 0;
  recency: f64 = 0;
  coverage: f64 = 0;
  turn: f64 = 0;
  neighbours: f64 = 0;
  secondTurn: f64 = 0;
  abandoned: f64 = 0;
  /** The sum of the rarities of all clauses. */
  rarities: f64 = 0;
  /** The period that the query names, in epoch seconds. */
  since: f64 = 0;
  before: f64 = 0;
  /** The time from which age counts, and the age at which recency is halved. */
  newest: f64 = 0;
  halfAge: f64 = 0;
}

/** The parts of the last score, which add up to it. */
@unmanaged
export class Parts {
  text: f64 = 0;
  session: f64 = 0;
  period: f64 = 0;
  recency: f64 = 0;
  coverage: f64 = 0;
  turn: f64 = 0;
  neighbours: f64 = 0;
}

/** Notes the turns that have a match. */
export function findTurns(): void {
  for (let i = 0; i < matchCount; i++) {
    const match = matchAt(i);
    if (match.turn !== 0 && turnAt(match.turn).leader === 0) activate(match.turn, changetype<usize>(match));
  }
}

/**
 * Adds a list's BM25 to the matches that hold it, and credits them with one clause of the query.
 * All lists of a clause must come one after another.
 *
 * @param norms - What BM25 adds to a count, by length code: first for talk, and then for tool traffic.
 * @param tools - The kinds that are tool traffic, as bits.
 * @param clause - From 1.
 */
export function add(
  list: List,
  scale: f32,
  norms: usize,
  tools: i32,
  clause: i32,
  credit: f32,
  rarity: f32,
): void {
  const parts = list.parts;
  const counts = list.counts;
  const added = i32(credit * f32(FULL_CREDIT));
  const perCredit = rarity / f32(FULL_CREDIT);
  for (let i = 0, length = list.length; i < length; i++) {
    const part = intAt(parts, i);
    const slot = intAt(slots, part);
    if (slot <= 0) continue;
    const match = changetype<Match>(slot);
    const code = shortAt(codes, part);
    const count = f32(shortAt(counts, i));
    const norm = floatAt(norms, (((tools >> (code & KIND)) & 1) << 8) | (code >> 8));
    const gain = (scale * match.weight * count) / (count + norm);
    match.text += gain;
    const turn = turnAt(match.turn);
    if (gain > turn.gain && match.turn !== 0) turn.gain = gain;

    const had: i32 = i32(match.clause) === clause ? match.credit : 0;
    const has = min(had + added, FULL_CREDIT);
    match.clause = u16(clause);
    match.credit = u16(has);
    match.held += f32(has - had) * perCredit;
  }
}

/** The highest BM25 of any match, or 1. */
export function bestText(): f32 {
  let best: f32 = 0;
  for (let i = 0; i < matchCount; i++) if (matchAt(i).text > best) best = matchAt(i).text;
  return best > 0 ? best : 1;
}

function coverageOf(match: Match, scoring: Scoring): f64 {
  const share = match.held / scoring.rarities;
  return scoring.coverage * match.weight * share * share;
}

export function chooseLeaders(scoring: Scoring, best: f64): void {
  for (let i = 0; i < matchCount; i++) {
    const match = matchAt(i);
    if (match.turn === 0) continue;
    const turn = turnAt(match.turn);
    const leader = changetype<Match>(turn.leader);
    const lead =
      (f64(match.text) - leader.text) / best + (coverageOf(match, scoring) - coverageOf(leader, scoring));
    if (lead > 0 || (lead === 0 && match.part < leader.part)) turn.leader = changetype<usize>(match);
  }
}

function textOfTurn(row: i32): f64 {
  const leader = turnAt(row).leader;
  return leader === 0 ? 0 : changetype<Match>(leader).text;
}

/**
 * A match's score, proximity aside. It also writes the score's parts.
 *
 * @param sessions - Two doubles for each session: its boost before kinds are weighed, and its last time.
 */
export function score(index: i32, scoring: Scoring, best: f64, sessions: usize, parts: Parts): f64 {
  const match = matchAt(index);
  const text = match.text / best;
  const session = sessionOf(match.span);
  // An event is a session of its own.
  const fromSession =
    session === 0 ? scoring.session * text : match.weight * load<f64>(sessions + (session << 4));
  const time = session === 0 ? timeOf(match.part) : load<f64>(sessions + (session << 4), 8);
  const recency = (scoring.recency * text * scoring.halfAge) / (scoring.halfAge + scoring.newest - time);
  const period =
    scoring.before > scoring.since && isInPeriod(match, scoring) ? scoring.period * min(1, 3 * text) : 0;
  const coverage = coverageOf(match, scoring);

  let fromTurn: f64 = 0;
  let neighbours: f64 = 0;
  const turn = turnAt(match.turn);
  if (turn.leader === changetype<usize>(match)) {
    const factor = shortAt(codes, match.part) & ABANDONED ? scoring.abandoned : 1;
    fromTurn = (scoring.turn * (f64(turn.gains) - match.text) * factor) / best;
    const next = max(textOfTurn(turn.previous), textOfTurn(turn.next));
    const second = max(textOfTurn(turnAt(turn.previous).previous), textOfTurn(turnAt(turn.next).next));
    const strength = max(next, scoring.secondTurn * second);
    neighbours = ((scoring.neighbours * strength + turn.lent) * match.weight) / best;
  }
  parts.text = text;
  parts.session = fromSession;
  parts.period = period;
  parts.recency = recency;
  parts.coverage = coverage;
  parts.turn = fromTurn;
  parts.neighbours = neighbours;
  return text + fromSession + period + recency + coverage + fromTurn + neighbours;
}

export function scoreAll(scoring: Scoring, best: f64, sessions: usize, parts: Parts, into: usize): void {
  for (let i = 0; i < matchCount; i++) setFloat(into, i, f32(score(i, scoring, best, sessions, parts)));
}

function isInPeriod(match: Match, scoring: Scoring): bool {
  const share = shareWithin(match.span, scoring.since, scoring.before);
  if (share === ALL || share === NONE) return share === ALL;
  const time = timeOf(match.part);
  return time >= scoring.since && time < scoring.before;
}
