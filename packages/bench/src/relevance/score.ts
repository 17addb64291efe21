import type { LabelledQuery } from "./sets.js";

/** Every measure is cut off here. */
export const CUT_OFF = 10;

/** Means over the queries that have labels at one level, each from 0 to 1. */
interface MeanScores {
  queries: number;
  recall: number;
  /** With binary gains. */
  ndcg: number;
  mrr: number;
}

/** A query with the ids of the documents found for it, best first. */
export interface RankedQuery {
  query: Pick<LabelledQuery, "category" | "relevant" | "relevantSessions">;
  ranked: readonly string[];
}

/** A document's session is its id up to the last `#`. */
export function sessionOf(documentId: string): string {
  return documentId.replace(/#[^#]*$/, "");
}

/** Scores documents, and sessions, each of which ranks where its best document does. */
export function scoreAnswers(answers: readonly RankedQuery[]): { document: MeanScores; session: MeanScores } {
  return {
    document: average(answers.map(({ query, ranked }) => [ranked, query.relevant])),
    session: average(
      answers.map(({ query, ranked }) => [
        ranked.map(sessionOf),
        query.relevantSessions ?? query.relevant.map(sessionOf),
      ]),
    ),
  };
}

function average(pairs: [ranked: readonly string[], relevant: readonly string[]][]): MeanScores {
  const rows = pairs
    .filter(([, relevant]) => relevant.length > 0)
    .map(([ranked, relevant]) => scoreOne(ranked, new Set(relevant)));
  const mean = (measure: "recall" | "ndcg" | "mrr") =>
    rows.reduce((sum, row) => sum + row[measure], 0) / (rows.length || 1);
  return { queries: rows.length, recall: mean("recall"), ndcg: mean("ndcg"), mrr: mean("mrr") };
}

function scoreOne(ranked: readonly string[], relevant: ReadonlySet<string>) {
  const ranks = [...new Set(ranked)].slice(0, CUT_OFF).flatMap((id, i) => (relevant.has(id) ? [i + 1] : []));
  const idealRanks = Array.from({ length: Math.min(relevant.size, CUT_OFF) }, (_, i) => i + 1);
  return {
    recall: ranks.length / relevant.size,
    ndcg: gainAt(ranks) / gainAt(idealRanks),
    mrr: 1 / (ranks[0] ?? Infinity),
  };
}

function gainAt(ranks: readonly number[]): number {
  return ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 1), 0);
}
