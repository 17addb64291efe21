/** Options of {@link fuseRankings}. */
export interface FusionOptions {
  /** Higher values favour agreement over one first place. Default: 60. */
  k?: number;
  /** What each list counts for. A list without a weight counts 1, and one of weight 0 is left out. */
  weights?: readonly number[];
}

/**
 * Merges rankings by position (reciprocal rank fusion), so their scores need not share a scale.
 * An id earns `weight / (k + rank)` from each list, at its first place there, counting ranks from 1.
 * Equal scores keep the order in which the ids were first met.
 *
 * @param rankings - Lists of ids, best first.
 * @example
 * fuseRankings([["a", "b"], ["b"]]).map(({ id }) => id); // ["b", "a"]
 */
export function fuseRankings<Id>(
  rankings: readonly (readonly Id[])[],
  { k = 60, weights = [] }: FusionOptions = {},
): { id: Id; score: number }[] {
  for (const value of [k, ...weights]) {
    if (!Number.isFinite(value) || value < 0)
      throw new RangeError(`fuseRankings: k and weights must be finite and not negative, but got ${value}`);
  }
  const scores = new Map<Id, number>();
  rankings.forEach((ids, list) => {
    const weight = weights[list] ?? 1;
    if (weight === 0) return;
    let rank = 0;
    for (const id of new Set(ids)) scores.set(id, (scores.get(id) ?? 0) + weight / (k + ++rank));
  });
  return Array.from(scores, ([id, score]) => ({ id, score })).sort((a, b) => b.score - a.score);
}
