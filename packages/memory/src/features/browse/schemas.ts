import * as z from "zod";
import { contextUsage, marker, object, tokens } from "../../core/object-schema.js";
import { sessionInfoSchema } from "../../read/sessions/schemas.js";

/** What `Memory.outline` returns. */
export const outlineSchema = object({
  marker,
  session: sessionInfoSchema,
  /** The sub-agent whose turns these are, or null for the main conversation. */
  agentId: z.string().nullable(),
  /** The place that the target named, such as `turn/3/thinking`, by today's turn numbers. */
  location: z.string().nullable(),
  turns: z.array(
    object({
      turnIndex: z.number(),
      timestamp: z.string().nullable(),
      /** The start of its prompt. Null in a sub-agent, and for a turn that no prompt opened. */
      prompt: z.string().nullable(),
      /** A compaction came before it. */
      compacted: z.boolean(),
      inherited: z.boolean(),
      abandoned: z.boolean(),
      model: z.string().nullable(),
      tokens,
      contextUsage: contextUsage.optional(),
    }),
  ),
  /** All of the session's sub-agents. */
  agents: z.array(object({ agentId: z.string(), name: z.string().nullable(), tokens })),
});
/** What `Memory.outline` returns. */
export interface Outline extends z.infer<typeof outlineSchema> {}

/** What `Memory.images` returns. */
export const imagesSchema = object({
  marker,
  images: z.array(
    object({
      /** `image/png`, `image/jpeg`, `image/gif` or `image/webp`. */
      mediaType: z.string(),
      /** In base64. */
      data: z.string(),
    }),
  ),
});
/** What `Memory.images` returns. */
export interface Images extends z.infer<typeof imagesSchema> {}

/** What `Memory.suggest` returns. */
export const suggestionsSchema = object({
  marker,
  /** Words of the history, the most frequent first. */
  words: z.array(z.string()),
});
/** What `Memory.suggest` returns. */
export interface Suggestions extends z.infer<typeof suggestionsSchema> {}
