/** How often two entities occur, alone and together. */
export interface Counts {
  /** All documents. */
  n: number;
  /** Those that hold the first entity. */
  a: number;
  /** Those that hold the second. */
  b: number;
  /** Those that hold both. */
  k: number;
}

/**
 * Dunning's log-likelihood ratio, G²: how far the counts are from what chance would give. It has no sign, so a pair
 * that avoids each other scores high too. 6.63 is about p = 0.01, and 10.83 about p = 0.001.
 *
 * @throws `RangeError` for counts that no documents could have.
 * @example
 * logLikelihoodRatio({ n: 100, a: 20, b: 15, k: 12 }); // 32.0347…
 */
export function logLikelihoodRatio({ n, a, b, k }: Counts): number {
  const neither = n - a - b + k;
  if (![k, a - k, b - k, neither].every((cell) => cell >= 0 && Number.isFinite(cell))) {
    throw new RangeError(
      `No ${n} documents hold one entity ${a} times, another ${b} times and both ${k} times.`,
    );
  }
  const term = (observed: number, row: number, column: number) =>
    observed === 0 ? 0 : observed * Math.log((observed * n) / (row * column));
  // The two middle terms are added first, so that swapping the entities changes no bit.
  const apart = term(a - k, a, n - b) + term(b - k, b, n - a);
  return Math.max(2 * (term(k, a, b) + apart + term(neither, n - a, n - b)), 0);
}
