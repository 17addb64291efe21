import { graphEdgeSchema, graphFileResultSchema, observationSchema } from "@backtrail/causal-graph/schemas";
import * as z from "zod";
import { object } from "../../core/object-schema.js";
import { outcomeSchema } from "../../read/digests/outcome-schema.js";

export * from "@backtrail/causal-graph/schemas";

const { marker, diagram, warnings } = graphFileResultSchema.shape;
const step = object({ observation: observationSchema, edge: graphEdgeSchema });

/** One turn or event behind what `Memory.why` was asked about. */
export const whyEntrySchema = object({
  /** `edit`, `commit`, `read` or `mention`, or `named` for what the target itself names. */
  relation: z.string(),
  /** How it bears on the target. */
  evidence: z.string(),
  observation: observationSchema,
  /** What the user asked for, where the turn's own prompt names no subject or comes from another agent. */
  request: object({ prompt: z.string(), ref: z.string() }).nullable(),
  /** The decisions that it carried out, the most relevant first. An unknown `rationale` is empty. */
  decisions: z.array(object({ summary: z.string(), rationale: z.string(), ref: z.string() })),
  /** The call that edited the file in question, or else its first edit. Null when it made none. */
  editRef: z.string().nullable(),
  /** Those that its session made of it. */
  commits: z.array(object({ sha: z.string(), subject: z.string(), ref: z.string() })),
  /** Whether the line, file or commit that was asked about held. Null when it changed nothing of that. */
  outcome: outcomeSchema.nullable(),
  /** What led to it, the oldest first, each with the edge by which it was reached. */
  before: z.array(step),
  /** What came of it. */
  after: z.array(step),
});
/** One turn or event behind what `Memory.why` was asked about. */
export interface WhyEntry extends z.infer<typeof whyEntrySchema> {}

/** What `Memory.why` returns. */
export const whyResultSchema = object({
  marker,
  diagram,
  warnings,
  target: z.string(),
  /** What the target was taken for: `file`, `folder`, `line`, `commit`, `pull_request` or `ref`. */
  kind: z.string(),
  /** The file or folder that a path was taken for. With `indexOnly` several may fit, and then there are no entries. */
  paths: z.array(
    object({
      project: z.string(),
      projectId: z.string(),
      /** From the project's top. That of a folder ends in a slash. */
      path: z.string(),
      /** How many turns and commits changed it. */
      changes: z.number(),
    }),
  ),
  /** How many turns and commits are behind the target, those beyond `limit` included. A file's reads do not count. */
  total: z.number(),
  /** The line that was asked about, as it is now. For a range it is the first, and `last` ends the range. */
  line: object({ number: z.number(), text: z.string(), last: z.number().optional() }).nullable(),
  /** The commit that was asked about, that merged the pull request, or that last changed all the lines. */
  commit: object({ sha: z.string(), subject: z.string(), timestamp: z.string() }).nullable(),
  /** How the answer differs from the question, as a sentence. */
  notice: z.string().nullable(),
  /** Edits, then reads, then mentions. The newest come first for a file, and otherwise those that wrote the most. */
  entries: z.array(whyEntrySchema),
});
/** What `Memory.why` returns. */
export interface WhyResult extends z.infer<typeof whyResultSchema> {}
