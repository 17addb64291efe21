import * as z from "zod";
import { object } from "../../core/object-schema.js";

/** What `Memory.resume` returns. */
export const resumeResultSchema = object({
  sessionId: z.string(),
  provider: z.string(),
  /** For this system's shell: POSIX, or PowerShell on Windows. It goes to `cwd` first. */
  command: z.string(),
  /** The client and its arguments, to start it without a shell. */
  argv: z.array(z.string()),
  /** Null when the session names no directory that a command could safely go to. */
  cwd: z.string().nullable(),
  /** False when the client no longer has the session, or has lost part of it. It must then be restored first. */
  sourceExists: z.boolean(),
  warnings: z.array(z.string()),
});
/** What `Memory.resume` returns. */
export interface ResumeResult extends z.infer<typeof resumeResultSchema> {}

/** What `Memory.restore` returns. */
export const restoreResultSchema = resumeResultSchema.extend({
  /** Those of the session, and of any parent that it needs. */
  files: z.array(
    object({
      sessionId: z.string(),
      path: z.string(),
      /** `written`, or `kept` for one that the client has. */
      status: z.string(),
    }),
  ),
  /** How many masks stand in the written files in place of secrets. */
  masks: z.number(),
  /** Signed thinking that masking altered, which the model's provider would refuse. */
  droppedThinking: z.number(),
  /** Records of an imported session that lost their system prompt or permissions. */
  droppedInstructions: z.number(),
});
/** What `Memory.restore` returns. */
export interface RestoreResult extends z.infer<typeof restoreResultSchema> {}
