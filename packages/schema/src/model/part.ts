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

/** What a tool call asks for, whatever its client calls the tool and its fields. The result tells whether it was done. */
export const toolMeaningSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("shell"),
    command: z.string(),
    workdir: z.string().optional(),
    /** The result comes before the command ends, so it says nothing of success. */
    isBackground: z.boolean().optional(),
  }),
  /** Fetches more output of a command that an earlier call started. */
  z.object({ type: z.literal("wait") }),
  z.object({ type: z.literal("read"), paths: z.array(z.string()) }),
  /** An edit without `before` writes the whole file. One with neither text changes or deletes it in an unknown way. */
  z.object({
    type: z.literal("edit"),
    edits: z.array(
      z.object({ path: z.string(), before: z.string().optional(), after: z.string().optional() }),
    ),
  }),
  /** A patch in the `*** Begin Patch` format. */
  z.object({ type: z.literal("patch"), patch: z.string() }),
  z.object({ type: z.literal("fetch"), urls: z.array(z.string()) }),
  /** A search of the web. */
  z.object({ type: z.literal("search"), queries: z.array(z.string()) }),
  /** Replaces the agent's to-do list. `open` is what is not done. */
  z.object({ type: z.literal("tasks"), open: z.array(z.string()) }),
]);
/** What a tool call asks for, whatever its client calls the tool and its fields. */
export type ToolMeaning = z.infer<typeof toolMeaningSchema>;

/** A question that the agent put to the user. */
export const questionSchema = z.object({
  /** The client's name for it, where it has one. */
  id: z.string().optional(),
  /** Empty where the answer's record holds only the `id`. `withQuestions` of `@backtrail/activity` fills it in. */
  text: z.string(),
  /** What was offered. None is chosen when the user typed an answer of their own. */
  options: z.array(z.object({ label: z.string(), description: z.string(), isChosen: z.boolean() })),
});
/** A question that the agent put to the user. */
export interface Question extends z.infer<typeof questionSchema> {}

/** One piece of a conversation. `text` is always what a reader would search for and see. */
export const partSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("prompt"),
    text: z.string(),
    /** `agent` is the task that a parent gave its sub-agent. */
    author: z.enum(["human", "agent"]),
    /**
     * Absent for a plain prompt. `command` is a slash command, `shell` a `!` command, `goal` a standing objective and
     * `spoken` a transcript of speech. The others arrive within a turn: `queued` was typed while the agent was busy,
     * `feedback` on rejecting or approving a call or a plan, and `answer` in reply to `question`.
     */
    form: z.enum(["command", "shell", "goal", "spoken", "queued", "feedback", "answer"]).optional(),
    /** The call that feedback or an answer responds to. */
    callId: z.string().optional(),
    question: questionSchema.optional(),
    /** Media sent along with the text. */
    attachments: z.array(z.enum(["image", "document", "audio"])).optional(),
  }),
  /** The agent's plan, in Markdown. It is the agent's text even where the client sends it in the user's role. */
  z.object({
    type: z.literal("plan"),
    text: z.string(),
    /** Its title. Empty when it has none. */
    heading: z.string(),
    /** All of `text`, cut at its headings. What precedes the first heading has level 0. */
    sections: z.array(z.object({ heading: z.string(), level: z.number(), text: z.string() })),
    /** False for a proposal. `plansOf` of `@backtrail/activity` tells what became of that. */
    isApproved: z.boolean(),
    /** The call that put it before the user. An approved plan without one opens its turn. */
    callId: z.string().optional(),
    /** The session that made it, when that is another one and the client names it. */
    plannedIn: z.string().optional(),
  }),
  /** The user stopped the agent here. Its text is empty. */
  z.object({ type: z.literal("interruption"), text: z.string() }),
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
    /** Set by an adapter whose client has its own names for tools or their fields. */
    meaning: toolMeaningSchema.optional(),
  }),
  z.object({
    type: z.literal("toolResult"),
    text: z.string(),
    callId: z.string(),
    isError: z.boolean(),
    /** The user refused the call, so it never ran. */
    isRejected: z.boolean().optional(),
    /** The client did not record how the call ended. An edit counts as made, but a command does not count as passed. */
    isOutcomeUnknown: z.boolean().optional(),
    exitCode: z.number().optional(),
    /** The role of the side file that holds the whole output, of which `text` is a preview. */
    spilledTo: z.string().optional(),
  }),
  z.object({ type: z.literal("summary"), text: z.string(), form: z.enum(["compaction", "recap"]) }),
  /** From a teammate, another agent or a schedule. */
  z.object({ type: z.literal("agentMessage"), text: z.string(), sender: z.string() }),
  /** A background task or sub-agent reporting back. */
  z.object({
    type: z.literal("notification"),
    text: z.string(),
    callId: z.string().optional(),
    /** The address of a pull request that the client has tied the session to. */
    pullRequest: z.string().optional(),
    /** The sub-agent or background command that reports. */
    taskId: z.string().optional(),
  }),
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
