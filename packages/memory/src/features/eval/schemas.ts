import * as z from "zod";
import { counts, object } from "../../core/object-schema.js";

/** Means over the queries that have labels at this level, each from 0 to 1. */
const level = object({
  queries: z.number(),
  /** By cut-off. */
  precision: counts,
  /** By cut-off: the share of a query's relevant items that were found. */
  recall: counts,
  /** nDCG@10, with grades as gains. */
  ndcg: z.number(),
  /** Cut off at 10. */
  mrr: z.number(),
});

/** What `Memory.eval` returns. */
export const evalResultSchema = object({
  queries: z.number(),
  byHit: level,
  /** A session ranks where its best hit does. */
  bySession: level,
  /** Of the queries that have an answer, how many got `strong`. */
  answerable: object({ queries: z.number(), markedStrong: z.number() }),
  /** Of the queries that have none, how many got `weak` or `none`. */
  unanswerable: object({ queries: z.number(), markedWeakOrNone: z.number() }),
  perQuery: z.array(
    object({
      id: z.string(),
      confidence: z.string(),
      /** From 1. Null when no relevant hit was returned. */
      firstRelevantHit: z.number().nullable(),
    }),
  ),
  /** Such as labels that name a session which is not indexed. */
  warnings: z.array(z.string()),
});
/** What `Memory.eval` returns. */
export interface EvalResult extends z.infer<typeof evalResultSchema> {}
