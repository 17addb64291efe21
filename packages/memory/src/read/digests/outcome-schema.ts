import * as z from "zod";
import { object } from "../../core/object-schema.js";

/** Whether commits and edits held, as git tells. */
export const outcomeSchema = object({
  status: z.enum(["kept", "reverted", "changed since", "unknown"]),
  /** Why, in a few words. */
  reason: z.string(),
  /** The hash of the commit that holds the work, if one was found. */
  commit: z.string().nullable(),
  /** The commit that reverted or changed it. */
  by: object({ sha: z.string(), subject: z.string(), timestamp: z.string() }).nullable(),
});
/** Whether commits and edits held, as git tells. */
export interface Outcome extends z.infer<typeof outcomeSchema> {}
