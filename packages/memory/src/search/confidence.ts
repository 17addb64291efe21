import type { Matches } from "@backtrail/store";
import type { SearchResult } from "../schemas/search.js";
import type { Candidate } from "./candidate.js";

const STRONG = 0.7;
const WEAK = 0.3;
const JUDGED_HITS = 3;

/**
 * Judges by the share of the query, weighed by rarity, that one of the best hits holds together with its turn.
 * Scores cannot tell: the best of many poor matches scores as high as a perfect one.
 */
export function confidenceOf(matches: Matches, hits: readonly Candidate[]): SearchResult["confidence"] {
  if (hits.length === 0) return "none";
  const shares = hits.slice(0, JUDGED_HITS).map(({ ranked }) => {
    const support = matches.support(matches.around(ranked.part, 0));
    const total = support.reduce((sum, { rarity }) => sum + rarity, 0);
    return support.reduce((sum, { rarity, held }) => sum + rarity * held, 0) / (total || 1);
  });
  const share = Math.max(...shares);
  if (process.env.BT_DEBUG)
    console.log(
      JSON.stringify({
        dbg: hits
          .slice(0, 3)
          .map(({ ranked }) => [
            matches.support([ranked.part]),
            matches.support(matches.around(ranked.part, 0)),
            matches.support(matches.around(ranked.part, 99)),
          ]),
      }),
    );
  if (share >= STRONG) return "strong";
  // Words cannot judge a hit that was found by meaning.
  return share >= WEAK || hits.some(({ ranked }) => ranked.source !== "keyword") ? "weak" : "none";
}
