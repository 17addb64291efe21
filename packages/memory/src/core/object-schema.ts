import * as z from "zod";

/** Keeps the fields that later releases add, while its type lists only the known ones. */
export const object = z.looseObject as unknown as typeof z.object;

/** Shows that a value is Backtrail's own output, which is never indexed again. */
export const marker = z.string();

/** A count that the client did not record is absent. */
export const tokens = object({ input: z.number().optional(), output: z.number().optional() });
/** How many tokens the model's context held at most, and how many it could hold, if the client recorded that. */
export const contextUsage = object({ tokens: z.number(), window: z.number().optional() });
export const counts = z.record(z.string(), z.number());

/** A commit that a session made. */
export const sessionCommitSchema = object({
  sha: z.string(),
  subject: z.string(),
  branch: z.string().nullable(),
});
