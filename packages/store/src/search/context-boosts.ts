import { countIn, positionBuffers, seek } from "../postings/postings.js";
import type { PartColumns } from "../tables/part-columns.js";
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
  clauseRarities: readonly number[];
  /** The best part's weighed BM25, by which all are divided. */
  best: number;
}

/** Words this far apart still count as near, for less. */
const NEAR = 8;

/** Adds what only the best candidates are worth computing: how near the words stand, and what surrounds them. */
export function addContextBoosts(candidates: readonly ScoredPart[], evidence: Evidence): void {
  const turns = new Map<number, ScoredPart[]>();
  for (const candidate of candidates) {
    candidate.explain.proximity = proximityOf(candidate.part, evidence);
    // An event has no turn, and must not be taken for another's neighbour.
    const key = candidate.session === 0 ? -candidate.part * 8 : turnKey(evidence.columns, candidate.part);
    const parts = turns.get(key);
    if (parts) parts.push(candidate);
    else turns.set(key, [candidate]);
  }
  const own = ({ explain }: ScoredPart) => explain.text + explain.proximity;
  for (const parts of turns.values()) parts.sort((a, b) => own(b) - own(a) || a.part - b.part);
  const strengthAt = (key: number) => turns.get(key)?.[0]?.explain.text ?? 0;

  for (const [key, parts] of turns) {
    const [leader] = parts;
    if (!leader) continue;
    const near = Math.max(
      strengthAt(key - 1),
      strengthAt(key + 1),
      strengthAt(key - 2) / 2,
      strengthAt(key + 2) / 2,
    );
    // Only a turn's best part gains, so that one turn does not fill the reply.
    const factor = leader.abandoned ? WEIGHTS.abandoned : 1;
    leader.explain.neighbours = WEIGHTS.neighbours * near * factor;
    if (parts.length > 1) leader.explain.turn = WEIGHTS.turn * restOfTurn(parts, evidence) * factor;
  }
}

export function turnKey(columns: PartColumns, part: number): number {
  return (columns.session[part] as number) * 2 ** 32 + (columns.place[part] as number);
}

/** What the turn's other parts say of the query beyond what its first part does. */
function restOfTurn(parts: readonly ScoredPart[], { units, bm25, best }: Evidence): number {
  let rest = 0;
  for (const { found, weight, rarity } of units) {
    const gains = parts.map(({ part }) => bm25.saturation(part, countIn(found, part)) * bm25.weightOf(part));
    rest += weight * rarity * (gains.reduce((a, b) => Math.max(a, b)) - (gains[0] ?? 0));
  }
  return rest / best;
}

function proximityOf(part: number, { pairs, clauseRarities, bm25, best }: Evidence): number {
  const [firsts, seconds] = positionBuffers();
  let total = 0;
  for (const { first, second, joined, clauses } of pairs) {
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
    if (adjacent > 0) closeness = adjacent > countIn(joined, part) ? 1 : 0.7;
    total += closeness * ((clauseRarities[clauses[0]] ?? 0) + (clauseRarities[clauses[1]] ?? 0));
  }
  return (WEIGHTS.proximity * total * bm25.weightOf(part) * Math.min(bm25.saturation(part, 1), 1)) / best;
}
