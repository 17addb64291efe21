import { logLikelihoodRatio } from "./statistic.js";

/** Two entities that share more documents than chance would give. */
export interface Edge {
  /** The name that comes first in code-unit order. */
  a: string;
  b: string;
  /** The documents that hold both. */
  k: number;
  /** The documents that hold `a`. */
  a_df: number;
  /** The documents that hold `b`. */
  b_df: number;
  /** The `k` that chance would give, to 3 decimals. */
  expected: number;
  /** G², to 2 decimals. */
  llr: number;
  /** The share of documents with either that hold both, to 4 decimals. */
  jaccard: number;
}

/** Which pairs make an edge. The minimums are inclusive. */
export interface EdgeOptions {
  /** Default: 2. */
  minK?: number;
  /** Tested before rounding. Default: 0. */
  minLlr?: number;
  /** Leaves out pairs that go together by definition. */
  skip?: (a: string, b: string) => boolean;
}

/** What {@link cooccurrence} finds. */
export interface Cooccurrence {
  /** How many there were, empty ones included. */
  documents: number;
  /** Each entity with the number of documents that hold it, the most frequent first. */
  nodes: { id: string; df: number }[];
  /** By `llr`, then by `k`, the highest first. */
  edges: Edge[];
}

const compareNames = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

/**
 * Ranks the pairs of entities that go together. Repeats within a document count once. The time grows with the square
 * of a document's entities.
 *
 * @example
 * cooccurrence([["gin", "tonic"], ["gin", "tonic"], ["rum"]]).edges; // [{ a: "gin", b: "tonic", k: 2, … }]
 */
export function cooccurrence(
  documents: Iterable<Iterable<string>>,
  { minK = 2, minLlr = 0, skip }: EdgeOptions = {},
): Cooccurrence {
  const entities = new Map<string, { df: number; later: Map<string, number> }>();
  let n = 0;
  for (const document of documents) {
    if (typeof document === "string")
      throw new TypeError(`Document ${n} is a string. A document is a list of entities, such as ["a", "b"].`);
    n++;
    const names = [...new Set(document)].sort();
    for (const [at, name] of names.entries()) {
      const entity = entities.get(name) ?? { df: 0, later: new Map<string, number>() };
      entities.set(name, entity);
      entity.df++;
      for (const other of names.slice(at + 1)) entity.later.set(other, (entity.later.get(other) ?? 0) + 1);
    }
  }

  const edges: Edge[] = [];
  for (const [a, { df: a_df, later }] of entities) {
    for (const [b, k] of later) {
      const b_df = entities.get(b)?.df ?? 0;
      if (k < minK || k * n <= a_df * b_df || skip?.(a, b)) continue;
      const llr = logLikelihoodRatio({ n, a: a_df, b: b_df, k });
      if (llr < minLlr) continue;
      const [expected, jaccard] = [rounded((a_df * b_df) / n, 3), rounded(k / (a_df + b_df - k), 4)];
      edges.push({ a, b, k, a_df, b_df, expected, llr: rounded(llr, 2), jaccard });
    }
  }
  edges.sort((x, y) => y.llr - x.llr || y.k - x.k || compareNames(x.a, y.a) || compareNames(x.b, y.b));
  const nodes = Array.from(entities, ([id, { df }]) => ({ id, df }));
  return { documents: n, nodes: nodes.sort((x, y) => y.df - x.df || compareNames(x.id, y.id)), edges };
}

const rounded = (value: number, decimals: number) => Number(value.toFixed(decimals));

/** Whether an edge would be likely to outlast a resampling: G² ≥ 6.63, and either k ≥ 3 or G² ≥ 10.83. */
export function isStable({ k, llr }: Pick<Edge, "k" | "llr">): boolean {
  return llr >= 6.63 && (k >= 3 || llr >= 10.83);
}

/** The other ends of an entity's edges, in the edges' order. */
export function neighborsOf(
  edges: readonly Edge[],
  entity: string,
): { id: string; k: number; llr: number }[] {
  return edges.flatMap(({ a, b, k, llr }) =>
    a === entity || b === entity ? { id: a === entity ? b : a, k, llr } : [],
  );
}
