import * as z from "zod";
import { counts, marker, object, sessionCommitSchema, tokens } from "../../core/object-schema.js";

const nullableText = z.string().nullable();

const header = object({
  sessionId: z.string(),
  provider: z.string(),
  title: z.string(),
  project: z.string(),
  cwd: z.string(),
  gitBranch: z.string(),
  model: z.string(),
  startedAt: nullableText,
  lastAt: nullableText,
  /** From its first message of its own to its last. */
  durationMs: z.number().nullable(),
  turnCount: z.number(),
  /** Its own and its sub-agents', not inherited ones. */
  tokens,
  /** Calls by tool, over all that is exported. */
  tools: counts,
  forkedFrom: object({ sessionId: z.string(), turn: z.number().nullable() }).nullable(),
  /** The sessions that were forked from it. */
  forks: z.array(z.string()),
  commits: z.array(sessionCommitSchema),
});
/** What an export says of its session before the conversation. */
export interface ExportHeader extends z.infer<typeof header> {}

/** What `Memory.export` returns. */
export const exportResultSchema = object({
  marker,
  format: z.string(),
  session: header,
  /** The parents whose transcripts, up to the fork, a JSON or JSONL export holds too. */
  ancestors: z.array(z.string()),
  /** The export, unless it went to `output`. */
  content: nullableText,
  /** The file that was written. */
  output: nullableText,
  bytes: z.number(),
  warnings: z.array(z.string()),
});
/** What `Memory.export` returns. */
export interface ExportResult extends z.infer<typeof exportResultSchema> {}

/** What `Memory.importSession` returns. */
export const importSessionResultSchema = object({
  /** The session that the file is about. */
  sessionId: z.string(),
  provider: z.string(),
  /** That session, and the parents that came with it. */
  sessions: z.array(
    object({
      sessionId: z.string(),
      /** `imported`, `present` (nothing was new), `forgotten`, `excluded` or `expired`. */
      outcome: z.string(),
      /** The transcripts and side files that were added. */
      files: z.number(),
    }),
  ),
  warnings: z.array(z.string()),
});
/** What `Memory.importSession` returns. */
export interface ImportSessionResult extends z.infer<typeof importSessionResultSchema> {}
