import type { Matches } from "@backtrail/store";
import type { Candidate } from "./candidate.js";
import type { SearchResult } from "./schemas.js";

const STRONG = 2 / 3;
const WEAK = 0.25;
const JUDGED_HITS = 3;
/** What a word counts for when not the hit holds it, but the rest of its turn, or the turn before or after. */
const IN_TURN = 0.9;
const IN_NEXT_TURN = 0.5;
/** A word that all of history lacks is the surest sign that the subject never came up. */
const MISSING_WORD = 1.5;

/**
 * Judges by the share of the query, weighed by rarity, that one of the best hits holds together with its surroundings.
 * Scores cannot tell: the best of many poor matches scores as high as a perfect one.
 */
export function confidenceOf(matches: Matches, hits: readonly Candidate[]): SearchResult["confidence"] {
  let best = 0;
  for (const { ranked } of hits.slice(0, JUDGED_HITS)) {
    const own = shareHeld(matches, [ranked.part]);
    if (own >= STRONG) return "strong";
    const turn = shareHeld(matches, matches.around(ranked.part, 0));
    const nearby = shareHeld(matches, matches.around(ranked.part, 1));
    best = Math.max(best, own + IN_TURN * (turn - own) + IN_NEXT_TURN * (nearby - turn));
  }
  if (best >= STRONG) return "strong";
  // Words cannot judge a hit that was found by meaning.
  return best >= WEAK || hits.some(({ ranked }) => ranked.source !== "keyword") ? "weak" : "none";
}

/** The share of the query, weighed by rarity, that some parts hold between them. */
export function shareHeld(matches: Matches, parts: readonly number[]): number {
  let [found, total] = [0, 0];
  for (const { rarity, held, isMissing } of matches.support(parts)) {
    found += rarity * held;
    total += isMissing && held === 0 ? rarity * MISSING_WORD : rarity;
  }
  return found / (total || 1);
}
