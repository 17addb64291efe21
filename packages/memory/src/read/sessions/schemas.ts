import * as z from "zod";
import { marker, object, tokens } from "../../core/object-schema.js";

/** One session, as `Memory.sessions` lists it. An unknown string is empty. */
export const sessionInfoSchema = object({
  marker,
  sessionId: z.string(),
  provider: z.string(),
  /** The same as `provider`. */
  source: z.string(),
  title: z.string(),
  project: z.string(),
  projectId: z.string(),
  cwd: z.string(),
  gitBranch: z.string(),
  filePath: z.string(),
  /** False once the client has deleted its file. The archive still has the session. */
  sourceExists: z.boolean(),
  /** When it started. */
  timestamp: z.string(),
  lastMessageAt: z.string(),
  /** When its file was last written, in epoch milliseconds. */
  mtime: z.number(),
  model: z.string(),
  slug: z.string(),
  firstMessage: z.string(),
  lastMessage: z.string(),
  /** Inherited and abandoned turns included. */
  turnCount: z.number(),
  /** `processing`, `thinking`, `tool_use`, `completed`, `deferred` or `idle`. */
  status: z.string(),
  /** `new`, `active`, `completed` or `archived`. */
  state: z.string(),
  /** Each state that it has entered, oldest first. */
  transitions: z.array(object({ state: z.string(), timestamp: z.string() })),
  /** It was taken up again after a pause of over 30 minutes. */
  resumed: z.boolean(),
  /** Another session was forked from it. */
  forked: z.boolean(),
  /** A program ran it for its own ends, as evaluations, title generators and observers do. */
  automated: z.boolean(),
  tags: z.array(z.string()),
  /** The session that it was forked from. */
  parentSessionId: z.string().nullable(),
  /** Its own and its sub-agents', not inherited ones. Input includes cached tokens. */
  tokens,
});
/** One session, as `Memory.sessions` lists it. An unknown string is empty. */
export interface SessionInfo extends z.infer<typeof sessionInfoSchema> {}
