import * as z from "zod";

/** What a transcript says of a session or sub-agent as a whole. Every field is optional. */
export const threadFactsSchema = z
  .object({
    /** The launch directory, as the client wrote it. */
    cwd: z.string(),
    /** The directory that the user last moved the session to. It takes the place of `cwd`. */
    movedTo: z.string(),
    /** The repository's main checkout, when the transcript names it. */
    repositoryRoot: z.string(),
    remote: z.string(),
    /** The latest branch. */
    gitBranch: z.string(),
    /** The latest real model. */
    model: z.string(),
    slug: z.string(),
    /** It was last run through an SDK, or with a flag such as `-p`. */
    isHeadless: z.boolean(),
    /** A title that the user chose. It wins over `title`. */
    customTitle: z.string(),
    title: z.string(),
    /** What the last meaningful record shows. */
    status: z.enum(["processing", "thinking", "tool_use", "completed", "deferred", "idle"]),
    /** When the file was begun, in epoch milliseconds. A fork's copied records can be older. */
    createdAt: z.number(),
    /** The session that this one was forked from, when a record names it. */
    forkedFrom: z.string(),
    /** The session of another client that this one began as a copy of. */
    importedFrom: z.string(),
    /** How many turns there were at the end of the latest import, when the transcript marks that. */
    importedTurns: z.number(),
    /**
     * History that this file continues without copying it: the turns of `sessionId` whose `position` is
     * below `position`. When that is the file's own session, its later turns were undone.
     */
    continues: z.object({ sessionId: z.string(), position: z.number() }),
    agentName: z.string(),
    agentType: z.string(),
    description: z.string(),
    /** The call that started this sub-agent. */
    parentToolCallId: z.string(),
    /** The sub-agent that started this one. */
    parentAgentId: z.string(),
    isBackground: z.boolean(),
    /** The caller's last report of this sub-agent, such as `completed` or `async_launched`. */
    agentStatus: z.string(),
    durationMs: z.number(),
    /** All that the thread has cost, from a client that keeps only a running total. It counts with the last turn. */
    tokens: z
      .object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() })
      .partial(),
    teamName: z.string(),
    /** On the lead: its team, from the team's config file. */
    teamMembers: z.array(
      z.object({ name: z.string(), agentType: z.string(), prompt: z.string().optional() }),
    ),
    /** On the lead: one task of its team. Each task file gives its own. */
    teamTask: z.object({ id: z.string(), subject: z.string(), status: z.string(), owner: z.string() }),
  })
  .partial();
/** What a transcript says of a session or sub-agent as a whole. Every field is optional. */
export interface ThreadFacts extends z.infer<typeof threadFactsSchema> {}
