import type { PartColumns } from "../columns/part-columns.js";
import { countIn, positionBuffers, seek } from "../postings/postings.js";
import type { Bm25 } from "./bm25.js";
import type { ScoredPart } from "./scored-part.js";
import type { Unit, WordPair } from "./units.js";
import { WEIGHTS } from "./weights.js";

/** What the boosts need to know of a search. */
export interface Evidence {
  columns: PartColumns;
  bm25: Bm25;
  units: readonly (Unit & { rarity: number })[];
  pairs: readonly WordPair[];
  /** How telling each clause is: its rarity, times its emphasis. */
  clauseRarities: readonly number[];
  /** The best part's weighed BM25, by which all are divided. */
  best: number;
}

/** The candidates of one turn. */
interface Turn {
  leader: ScoredPart;
  /** What each unit earns the leader. */
  leaderGains: number[];
  /** The most that each unit earns any of them. */
  gains: number[];
}

/** Words this far apart still count as near, for less. */
const NEAR = 8;

/** Adds what only the best candidates are worth computing: how fully and closely they hold the query, and what surrounds them. */
export function addContextBoosts(candidates: readonly ScoredPart[], evidence: Evidence): void {
  const own = ({ explain }: ScoredPart) => explain.text + explain.coverage + explain.proximity;
  const turns = new Map<number, Turn>();
  const cursors = evidence.units.map(() => 0);
  for (const candidate of candidates.toSorted((a, b) => a.part - b.part)) {
    const gains = measure(candidate, cursors, evidence);
    // An event has no turn, and must not be taken for another's neighbour.
    const key =
      candidate.session === 0
        ? -candidate.part * 8
        : turnKey(evidence.columns, candidate.session, candidate.part);
    const turn = turns.get(key);
    if (!turn) turns.set(key, { leader: candidate, leaderGains: gains, gains });
    else {
      turn.gains = turn.gains.map((gain, unit) => Math.max(gain, gains[unit] as number));
      if (own(candidate) > own(turn.leader)) Object.assign(turn, { leader: candidate, leaderGains: gains });
    }
  }
  // Only a turn's best part gains, so that one turn does not fill the reply.
  for (const [key, turn] of turns) {
    const { leader, leaderGains, gains } = turn;
    const factor = leader.abandoned ? WEIGHTS.abandoned : 1;
    leader.explain.turn = WEIGHTS.turn * (sum(gains) - sum(leaderGains)) * factor;
    leader.explain.neighbours = fromNeighbours(key, turn, turns) * evidence.bm25.weightOf(leader.part);
  }
}

export function turnKey(columns: PartColumns, session: number, part: number): number {
  return session * 2 ** 32 + columns.placeOf(part);
}

function sum(values: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] as number;
  return total;
}

/**
 * Sets a candidate's coverage and proximity, and returns what each unit earns it.
 *
 * @param cursors - How far each unit's parts have been read. Candidates come in ascending order.
 */
function measure({ part, explain }: ScoredPart, cursors: number[], evidence: Evidence): number[] {
  const { units, bm25, best, clauseRarities } = evidence;
  const weight = bm25.weightOf(part);
  const held = clauseRarities.map(() => 0);
  const gains = units.map((unit, at) => {
    const index = seek(unit.found.parts, part, cursors[at]);
    cursors[at] = index;
    if (unit.found.parts[index] !== part) return 0;
    for (const clause of unit.clauses) held[clause] = Math.min((held[clause] as number) + unit.credit, 1);
    const saturation = bm25.saturation(
      evidence.columns.codes[part] as number,
      unit.found.counts[index] as number,
    );
    return (unit.weight * unit.rarity * saturation * weight) / best;
  });
  const share =
    sum(held.map((each, clause) => each * (clauseRarities[clause] as number))) / sum(clauseRarities);
  explain.coverage = WEIGHTS.coverage * weight * share ** 2;
  explain.proximity = proximityOf(part, held, evidence);
  return gains;
}

/** Something for a good match within two turns, and more for the words that only such a turn holds. */
function fromNeighbours(key: number, { gains }: Turn, turns: ReadonlyMap<number, Turn>): number {
  let strength = 0;
  let lent: number[] | undefined;
  for (let step = -2; step <= 2; step++) {
    const other = step === 0 ? undefined : turns.get(key + step);
    if (!other) continue;
    const nearness = Math.abs(step) === 1 ? 1 : WEIGHTS.secondTurn;
    const share = nearness * (step < 0 ? WEIGHTS.earlierTurn : WEIGHTS.laterTurn);
    strength = Math.max(strength, nearness * other.leader.explain.text);
    lent = gains.map((gain, unit) =>
      Math.max(lent?.[unit] ?? 0, share * ((other.gains[unit] as number) - gain)),
    );
  }
  return WEIGHTS.neighbours * strength + (lent ? sum(lent) : 0);
}

function proximityOf(
  part: number,
  held: readonly number[],
  { pairs, clauseRarities, bm25, best, columns }: Evidence,
): number {
  const [firsts, seconds] = positionBuffers();
  let total = 0;
  for (const { first, second, joined, clauses } of pairs) {
    if (held[clauses[0]] === 0 || held[clauses[1]] === 0) continue;
    const firstIndex = seek(first.parts, part);
    if (first.parts[firstIndex] !== part) continue;
    const secondIndex = seek(second.parts, part);
    if (second.parts[secondIndex] !== part) continue;
    const firstCount = first.positions(firstIndex, firsts);
    const secondCount = second.positions(secondIndex, seconds);
    let adjacent = 0;
    let closeness = 0;
    for (let i = 0, j = 0; i < firstCount && j < secondCount; ) {
      const gap = (seconds[j] as number) - (firsts[i] as number);
      if (gap === 1) adjacent++;
      else if (gap !== 0 && Math.abs(gap) <= NEAR)
        closeness = Math.max(closeness, 0.6 - Math.abs(gap) / (NEAR * 4));
      if (gap >= 1) i++;
      else j++;
    }
    // Typed apart, so an identifier that joins them is not the exact form.
    if (adjacent > 0) closeness = countIn(joined, part) === 0 ? 1 : 0.7;
    total += closeness * ((clauseRarities[clauses[0]] ?? 0) + (clauseRarities[clauses[1]] ?? 0));
  }
  return (
    (WEIGHTS.proximity *
      total *
      bm25.weightOf(part) *
      Math.min(bm25.saturation(columns.codes[part] as number, 1), 1)) /
    best
  );
}
