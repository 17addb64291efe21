import * as z from "zod";

/** Keeps the fields that later releases add, while its type lists only the known ones. */
export const object = z.looseObject as unknown as typeof z.object;

/** Shows that a value is Backtrail's own output, which is never indexed again. */
export const marker = z.string();

export const tokens = object({ input: z.number(), output: z.number() });
export const counts = z.record(z.string(), z.number());

/** A commit that a session made. */
export const sessionCommitSchema = object({
  sha: z.string(),
  subject: z.string(),
  branch: z.string().nullable(),
});
