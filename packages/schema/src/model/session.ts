import * as z from "zod";
import { threadFactsSchema } from "./facts.js";
import { partSchema } from "./part.js";

const tokensSchema = z.object({ input: z.number().optional(), output: z.number().optional() });

/** A prompt and everything up to the next one. */
export const turnSchema = z.object({
  /** Counts from 0 in its thread. */
  index: z.number(),
  /** The time of its first part, in epoch milliseconds. */
  timestamp: z.number().nullable(),
  model: z.string().nullable(),
  gitBranch: z.string().nullable(),
  durationMs: z.number().nullable(),
  /** The user rewound to a point before it. */
  abandoned: z.boolean(),
  /** Cached tokens count as input. A count that the client did not record is absent. */
  tokens: tokensSchema,
  parts: z.array(partSchema),
});
/** A prompt and everything up to the next one. */
export interface Turn extends z.infer<typeof turnSchema> {}

/** One conversation in no provider's format. A fork includes whatever history its files copied. */
export const sessionSchema = z.object({
  sessionId: z.string(),
  provider: z.string(),
  facts: threadFactsSchema,
  turns: z.array(turnSchema),
  /** Sub-agents and teammates, flat even when nested. */
  agents: z.array(z.object({ agentId: z.string(), facts: threadFactsSchema, turns: z.array(turnSchema) })),
  /** Of all turns, those of sub-agents included. */
  tokens: tokensSchema,
  /** How many records could not be read, by reason. */
  skipped: z.record(z.string(), z.number()),
});
/** One conversation in no provider's format. A fork includes whatever history its files copied. */
export interface Session extends z.infer<typeof sessionSchema> {}
