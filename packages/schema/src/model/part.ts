import * as z from "zod";

/** What a tool call did, whichever provider and tool did it. */
export const actionSchema = z.discriminatedUnion("type", [
  z.looseObject({ type: z.literal("fileRead"), path: z.string() }),
  z.looseObject({ type: z.literal("fileChange"), path: z.string() }),
  z.looseObject({ type: z.literal("command"), command: z.string(), exitCode: z.number().nullable() }),
  z.looseObject({
    type: z.literal("commit"),
    sha: z.string(),
    subject: z.string(),
    branch: z.string().nullable(),
  }),
  z.looseObject({ type: z.literal("fetch"), url: z.string() }),
  z.looseObject({
    type: z.literal("webSearch"),
    query: z.string(),
    results: z.array(z.looseObject({ url: z.string(), title: z.string() })),
  }),
]);
/** What a tool call did, whichever provider and tool did it. */
export type Action = z.infer<typeof actionSchema>;

/** One piece of a conversation. `text` is always what a reader would search for and see. */
export const partSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("prompt"),
    text: z.string(),
    /** `agent` is the task that a parent gave its sub-agent. */
    author: z.enum(["human", "agent"]),
    /** Typed while the agent was busy, a slash command, or a `!` command. Absent for a plain prompt. */
    form: z.enum(["queued", "command", "shell"]).optional(),
    /** Media sent along with the text. */
    attachments: z.array(z.enum(["image", "document", "audio"])).optional(),
  }),
  z.object({ type: z.literal("reply"), text: z.string(), isError: z.boolean().optional() }),
  z.object({ type: z.literal("thinking"), text: z.string() }),
  z.object({
    type: z.literal("toolCall"),
    /** The values of `input`, one a line, without JSON syntax. */
    text: z.string(),
    callId: z.string(),
    name: z.string(),
    /** Raw input, such as a patch, is under `input.input`. */
    input: z.record(z.string(), z.unknown()),
  }),
  z.object({
    type: z.literal("toolResult"),
    text: z.string(),
    callId: z.string(),
    isError: z.boolean(),
    exitCode: z.number().optional(),
    /** The role of the side file that holds the whole output, of which `text` is a preview. */
    spilledTo: z.string().optional(),
  }),
  z.object({ type: z.literal("summary"), text: z.string(), form: z.enum(["compaction", "recap"]) }),
  /** From a teammate or another agent. */
  z.object({ type: z.literal("agentMessage"), text: z.string(), sender: z.string() }),
  /** A background task or sub-agent reporting back. */
  z.object({ type: z.literal("notification"), text: z.string(), callId: z.string().optional() }),
  /** What a slash or `!` command printed. */
  z.object({ type: z.literal("commandOutput"), text: z.string(), form: z.enum(["command", "shell"]) }),
  /** A file that the user attached to a prompt. */
  z.object({ type: z.literal("attachment"), text: z.string(), path: z.string() }),
  /** A hook that ran. Shown with its turn, never searched. */
  z.object({
    type: z.literal("hook"),
    text: z.string(),
    eventName: z.string(),
    toolName: z.string().optional(),
    toolUseId: z.string().optional(),
    command: z.string().optional(),
    stderr: z.string().optional(),
    exitCode: z.number().optional(),
    decision: z.string().optional(),
    durationMs: z.number().optional(),
  }),
]);
/** One piece of a conversation. `text` is always what a reader would search for and see. */
export type Part = z.infer<typeof partSchema>;
