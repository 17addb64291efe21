import * as z from "zod";

/** One value or several. */
export const oneOrMore = <Value extends z.ZodType<string>>(value: Value) => z.union([value, z.array(value)]);

/** A limit that keeps a reply bounded. */
export const limit = (meaning: string, most = 50) => z.int().min(1).max(most).optional().describe(meaning);

/** Arguments that several tools share. */
export const FILTERS = {
  project: oneOrMore(z.string()).optional().describe("A project's name or alias. Default: every project"),
  cwd: z.string().optional().describe("Only sessions started in this absolute folder or below it"),
  provider: oneOrMore(z.string()).optional().describe("claude, codex, copilot, gemini or opencode"),
  since: z.string().optional().describe("From this time: 2026-03-01, 2h, 7d, 3mo, yesterday, last week"),
  maxAge: z.string().optional().describe("Another name for since"),
  before: z.string().optional().describe("Up to this time"),
  now: z.string().optional().describe("The present, for relative times"),
};

/** Arguments that select sessions by their marks. */
export const MARKS = {
  tag: oneOrMore(z.string()).optional().describe("Only sessions with this tag"),
  state: oneOrMore(z.string()).optional().describe("Only sessions in this state, such as active or archived"),
};
