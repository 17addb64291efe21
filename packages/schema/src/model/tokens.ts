/** What calls of a model cost. A count that the client did not record is absent. */
export interface Tokens {
  /** Cached tokens included. */
  input?: number;
  output?: number;
}

/** Tokens, with the shares of the input that went through the provider's cache. */
export interface CachedTokens extends Tokens {
  cacheRead?: number;
  cacheWrite?: number;
}

/** One call of a model. */
export interface Usage extends CachedTokens {
  model?: string;
  /** How many tokens the conversation held. Absent from a sum of calls, and from a call beside the conversation. */
  context?: number;
  /** How many it could have held. */
  contextWindow?: number;
}

/** Adds up input and output. A count that none of them has stays absent. */
export function sumTokens(items: readonly Tokens[]): Tokens {
  return sumOf(items, ["input", "output"]);
}

/** {@link sumTokens}, with the cache's counts too. */
export function sumCachedTokens(items: readonly CachedTokens[]): CachedTokens {
  return sumOf(items, ["input", "output", "cacheRead", "cacheWrite"]);
}

function sumOf(items: readonly CachedTokens[], kinds: readonly (keyof CachedTokens)[]): CachedTokens {
  const total: CachedTokens = {};
  for (const kind of kinds) {
    for (const { [kind]: count } of items) if (count !== undefined) total[kind] = (total[kind] ?? 0) + count;
  }
  return total;
}
