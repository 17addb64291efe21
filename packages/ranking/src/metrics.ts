/** How good one ranking is. Each measure runs from 0 to 1, and is 0 when nothing is relevant. */
export interface RankingScore {
  /** The share of the first `k` places that hold a relevant id. Empty places count as misses. */
  precision: number;
  /** The share of the relevant ids that are in the first `k` places. */
  recall: number;
  /** nDCG over the first 10 places, whatever `k` is. An id gains its grade, divided by `log2(rank + 1)`. */
  ndcg: number;
  /** One over the rank of the first relevant id, or 0 if that is beyond 10. Its mean over queries is MRR. */
  mrr: number;
}

const DEPTH = 10;

/**
 * Scores a ranking against labels. A repeated id counts once, at its first place.
 *
 * @param ranked - Ids, best first.
 * @param grades - How relevant each id is. Any grade above 0 is relevant, and a missing id is not.
 * @param options - `k` is the cut-off of precision and recall. Default: 10.
 */
export function scoreRanking<Id>(
  ranked: readonly Id[],
  grades: ReadonlyMap<Id, number>,
  options: { k?: number } = {},
): RankingScore {
  const { k = DEPTH } = options;
  if (!Number.isInteger(k) || k < 1)
    throw new RangeError(`scoreRanking: k must be a whole number above 0, but got ${k}`);
  const gains = Array.from(new Set(ranked), (id) => Math.max(0, grades.get(id) ?? 0));
  const ideal = [...grades.values()].filter((grade) => grade > 0).sort((a, b) => b - a);
  if (ideal.length === 0) return { precision: 0, recall: 0, ndcg: 0, mrr: 0 };
  const found = gains.slice(0, k).filter((gain) => gain > 0).length;
  const firstRank = gains.slice(0, DEPTH).findIndex((gain) => gain > 0) + 1;
  return {
    precision: found / k,
    recall: found / ideal.length,
    ndcg: discounted(gains) / discounted(ideal),
    mrr: firstRank > 0 ? 1 / firstRank : 0,
  };
}

function discounted(gains: readonly number[]): number {
  return gains.slice(0, DEPTH).reduce((sum, gain, i) => sum + gain / Math.log2(i + 2), 0);
}
