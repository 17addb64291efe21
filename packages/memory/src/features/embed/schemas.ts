import * as z from "zod";
import { object } from "../../core/object-schema.js";

/** What `Memory.embed` returns. */
export const embedResultSchema = object({
  model: z.string(),
  dimensions: z.number(),
  /** Texts embedded by this run. */
  embedded: z.number(),
  /** Vectors dropped because their text is no longer one to embed. */
  removed: z.number(),
  /** Vectors now in the store. */
  total: z.number(),
});
/** What `Memory.embed` returns. */
export interface EmbedResult extends z.infer<typeof embedResultSchema> {}
