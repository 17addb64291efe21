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
  /** The anchor of the record that the target named, as in the `ref` of a turn's blocks. */
  anchor: z.string().nullable(),
  /** Where this thread starts from: the last turn that a fork has of its parent, or the call that started a sub-agent. */
  origin: z.string().nullable(),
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
  /** All of the session's sub-agents. One that has no name goes by the start of its task. */
  agents: z.array(object({ agentId: z.string(), name: z.string().nullable(), tokens })),
});
/** What `Memory.outline` returns. */
export interface Outline extends z.infer<typeof outlineSchema> {}

/** What `Memory.locate` returns. */
export const locatedSchema = object({
  marker,
  /** The numbers of the thread's turns that hold the text. */
  turns: z.array(z.number()),
  /** The ids of the sub-agents that hold it. Empty within a sub-agent. */
  agents: z.array(z.string()),
});
/** What `Memory.locate` returns. */
export interface Located extends z.infer<typeof locatedSchema> {}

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
