import type { Outcome } from "@backtrail/activity";
import type { Author } from "@backtrail/causal-graph/stored";
import type { WhyResult } from "../schemas.js";
import type { OpenedGraph } from "../source.js";

/** An author, with the outcome where the question itself settles it. */
export type Writer = Author & { outcome?: Outcome | null };

/** What a target turned out to be, and how to find who is behind it. */
export interface Question extends Pick<WhyResult, "kind" | "line" | "commit"> {
  /** A commit in git, whose outcome is that of every author. */
  judged?: { sha: string; checkout: string };
  /** It may turn out to be of another `kind`. Without a `total`, the authors are all that there are. */
  answer(
    source: OpenedGraph,
  ): { authors: Writer[]; notice?: string } & Partial<Pick<WhyResult, "kind" | "paths" | "total">>;
}

export function commitOf({ sha, subject, time }: { sha: string; subject: string; time: number }) {
  return { sha, subject, timestamp: new Date(time).toISOString() };
}
