// docs/ranking.md explains each part of a score.
import { floatAt, intAt, List, setFloat, shortAt } from "./arrays";
import { ABANDONED, ALL, codes, endOf, KIND, NONE, sessionOf, shareWithin, spanOf, WIKI } from "./columns";
import { timeOf } from "./host";
import { indexOfMatch, Match, matchAt, matchCount, weightOf } from "./matching";
import { turnAt } from "./turns";

const CREDIT_BITS = 7;
const FULL_CREDIT = 1 << CREDIT_BITS;
const FULL_HELD = 0xffff;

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
  /** One over the best match's BM25. */
  perText: f64 = 0;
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
  /** These two are no part of it. */
  weight: f64 = 0;
  sessionRow: f64 = 0;
}

/**
 * Adds a list's BM25 to the matches that hold it, and credits them with one clause of the query.
 * All lists of a clause must come one after another.
 *
 * @param norms - What BM25 adds to a count, by length code: first for talk, and then for tool traffic.
 * @param tools - The kinds that are tool traffic, as bits.
 * @param clause - From 1.
 * @param share - The clause's share of the query, by rarity.
 */
export function add(
  list: List,
  scale: f32,
  norms: usize,
  tools: i32,
  clause: i32,
  credit: f32,
  share: f32,
): void {
  const parts = list.parts;
  const counts = list.counts;
  const added = i32(nearest(credit * f32(FULL_CREDIT)));
  const whole = i32(share * f32(FULL_HELD));
  for (let i = 0, length = list.length; i < length; i++) {
    const part = intAt(parts, i);
    const index = indexOfMatch(part);
    if (index < 0) continue;
    const match = matchAt(index);
    const code = shortAt(codes, part);
    const count = f32(shortAt(counts, i));
    const norm = floatAt(norms, (((tools >> (code & KIND)) & 1) << 8) | (code >> 8));
    const gain = (scale * weightOf(part, code) * count) / (count + norm);
    match.text += gain;
    const turn = turnAt(match.turn);
    if (gain > turn.gain && match.turn !== 0) turn.gain = gain;

    const had: i32 = i32(match.clause) === clause ? match.credit : 0;
    const has = min(had + added, FULL_CREDIT);
    match.clause = u8(clause);
    match.credit = u8(has);
    match.held += u16(((has - had) * whole) >> CREDIT_BITS);
  }
}

/** The highest BM25 of any match in history, or 1. */
export function bestText(): f32 {
  let best: f32 = 0;
  for (let i = 0; i < matchCount; i++) {
    const match = matchAt(i);
    if (match.text > best && (shortAt(codes, match.part) & KIND) !== WIKI) best = match.text;
  }
  return best > 0 ? best : 1;
}

function coverageOf(match: Match, weight: f64, scoring: Scoring): f64 {
  const share = f64(match.held) * (1.0 / FULL_HELD);
  return scoring.coverage * weight * share * share;
}

/** What makes a match its turn's best. */
function ownScore(match: Match, scoring: Scoring): f32 {
  const weight = weightOf(match.part, shortAt(codes, match.part));
  return f32(match.text * scoring.perText + coverageOf(match, weight, scoring));
}

/** Of equals, the first is chosen. It uses up each turn's `gain`. */
export function chooseLeaders(scoring: Scoring): void {
  for (let i = 0; i < matchCount; i++) {
    const match = matchAt(i);
    const turn = turnAt(match.turn);
    const own = ownScore(match, scoring);
    if (own <= turn.gain || match.turn === 0) continue;
    turn.gain = own;
    turn.leader = changetype<usize>(match);
  }
}

function textOfTurn(row: i32): f64 {
  const leader = turnAt(row).leader;
  return leader === 0 ? 0 : changetype<Match>(leader).text;
}

/**
 * A match's score, proximity aside. It also writes the score's parts.
 *
 * @param sessions - Three doubles for each session: its boost before kinds are weighed, its share of recency, and a
 * factor for the whole score, which the parts leave out.
 */
export function score(index: i32, scoring: Scoring, sessions: usize, parts: Parts): f64 {
  return scoreIn(spanOf(matchAt(index).part, 0), matchAt(index), scoring, sessions, parts);
}

export function scoreAll(scoring: Scoring, sessions: usize, parts: Parts, into: usize): void {
  for (let i = 0, span = 0, end = 0; i < matchCount; i++) {
    const match = matchAt(i);
    if (match.part >= end) {
      span = spanOf(match.part, span);
      end = endOf(span);
    }
    setFloat(into, i, f32(scoreIn(span, match, scoring, sessions, parts)));
  }
}

function scoreIn(span: i32, match: Match, scoring: Scoring, sessions: usize, parts: Parts): f64 {
  const code = shortAt(codes, match.part);
  const weight = weightOf(match.part, code);
  const text = match.text * scoring.perText;
  const session = sessionOf(span);
  const figures = sessions + session * 24;
  let fromSession = weight * load<f64>(figures);
  let youth = load<f64>(figures, 8);
  if (session === 0) {
    // An event is a session of its own.
    fromSession = scoring.session * text;
    youth = scoring.halfAge / (scoring.halfAge + scoring.newest - timeOf(match.part));
  }
  const recency = scoring.recency * text * youth;
  const isDated = scoring.before > scoring.since && isInPeriod(span, match, scoring);
  const period = isDated ? scoring.period * min(1, 3 * text) : 0;
  const coverage = coverageOf(match, weight, scoring);

  let fromTurn: f64 = 0;
  let neighbours: f64 = 0;
  const turn = turnAt(match.turn);
  if (turn.leader === changetype<usize>(match)) {
    const factor = code & ABANDONED ? scoring.abandoned : 1;
    fromTurn = scoring.turn * (f64(turn.gains) - match.text) * factor * scoring.perText;
    const next = max(textOfTurn(turn.previous), textOfTurn(turn.next));
    const second = max(textOfTurn(turnAt(turn.previous).previous), textOfTurn(turnAt(turn.next).next));
    const strength = max(next, scoring.secondTurn * second);
    neighbours = (scoring.neighbours * strength + turn.lent) * weight * scoring.perText;
  }
  parts.text = text;
  parts.session = fromSession;
  parts.period = period;
  parts.recency = recency;
  parts.coverage = coverage;
  parts.turn = fromTurn;
  parts.neighbours = neighbours;
  parts.weight = weight;
  parts.sessionRow = session;
  return (text + fromSession + period + recency + coverage + fromTurn + neighbours) * load<f64>(figures, 16);
}

function isInPeriod(span: i32, match: Match, scoring: Scoring): bool {
  const share = shareWithin(span, scoring.since, scoring.before);
  if (share === ALL || share === NONE) return share === ALL;
  const time = timeOf(match.part);
  return time >= scoring.since && time < scoring.before;
}
