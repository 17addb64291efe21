import * as z from "zod";
import { marker, object } from "../../core/object-schema.js";

const kind = z.enum(["failures", "rules", "prompts", "collisions"]);

/** The hints that bear on one moment. */
export const hintsResultSchema = object({
  /** The best first. `admit` of `@backtrail/activity/hints` picks the one that is news to a session. */
  hints: z.array(
    object({
      kind,
      key: z.string(),
      ref: z.string(),
      text: z.string(),
      quote: z.string(),
      sessionId: z.string().nullable(),
      time: z.number(),
    }),
  ),
});
/** The hints that bear on one moment. */
export interface HintsResult extends z.infer<typeof hintsResultSchema> {}

/** The hints that a history would have had. */
export const recallResultSchema = object({
  marker,
  /** Oldest first. */
  hints: z.array(
    object({
      kind,
      /** As the agent would have read it. */
      text: z.string(),
      /** The address that it cites. */
      ref: z.string(),
      project: z.string(),
      sessionId: z.string(),
      timestamp: z.string(),
      /** The prompt, call or failure that it answers. */
      moment: object({ text: z.string(), ref: z.string() }),
      /** What the agent really said and did next, without the hint. */
      next: z.array(z.string()),
    }),
  ),
  totals: object({
    sessions: z.number(),
    prompts: z.number(),
    toolCalls: z.number(),
    failures: z.number(),
    hints: z.record(kind, z.number()),
    /** The failures whose first error an earlier session had fixed, each error once in a session. */
    fixedBefore: z.number(),
    /** Those of them that got the hint. */
    fixedBeforeHinted: z.number(),
  }),
});
/** The hints that a history would have had. */
export interface RecallResult extends z.infer<typeof recallResultSchema> {}
