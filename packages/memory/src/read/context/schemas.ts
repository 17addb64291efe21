import { eventSchema, type LoggedEvent, toolMeaningSchema } from "@backtrail/schema";
import * as z from "zod";
import { contextUsage, marker, object, tokens } from "../../core/object-schema.js";

const nullableText = z.string().nullable();

const subAgent = object({
  agentId: z.string(),
  name: nullableText,
  type: nullableText,
  status: nullableText,
  durationMs: z.number().nullable(),
  toolUseCount: z.number().nullable(),
  isBackground: z.boolean(),
});

const toolCall = object({
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** What it asks for, where the client has its own names for the tool or its fields. */
  meaning: toolMeaningSchema.optional(),
  /** Null while it is pending. */
  result: nullableText,
  resultTruncated: z.boolean(),
  isError: z.boolean(),
  /** The user did not let it run. */
  isRejected: z.literal(true).optional(),
  /** What it did: files read and changed, commands with their exit status, commits, URLs and searches. */
  actions: z.array(z.looseObject({ type: z.string() })),
});

const block = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  object({
    kind: z.literal(kind),
    timestamp: nullableText,
    /** It is what the ref named. A tool call and the final reply are named by the turn's `location` alone. */
    named: z.literal(true).optional(),
    /** Opens this block alone. A tool call has none, since its id makes its location. */
    ref: z.string().optional(),
    ...shape,
  });
const agents = { agents: z.array(subAgent.extend({ prompt: nullableText, resultText: nullableText })) };
const planStatus = z.enum(["pending", "approved", "rejected"]);
const content = { content: z.string() };

/** One step of a turn. */
export const contentBlockSchema = z.discriminatedUnion("kind", [
  block("thinking", { text: z.string() }),
  block("text", { text: z.string() }),
  block("tool_calls", { toolCalls: z.array(toolCall) }),
  block("sub_agent", agents),
  block("background_agent", agents),
  block("queued_prompt", content),
  /** What the user typed on rejecting or approving a call or a plan. `toolName` is null where no call was made. */
  block("feedback", { ...content, toolName: nullableText }),
  block("answer", {
    ...content,
    question: z.string(),
    options: z.array(object({ label: z.string(), description: z.string(), isChosen: z.boolean() })),
  }),
  block("interruption", {}),
  block("hook_event", {
    events: z.array(
      object({
        eventName: z.string(),
        timestamp: nullableText,
        toolName: z.string().optional(),
        toolUseId: z.string().optional(),
        command: z.string().optional(),
        output: z.string().optional(),
        stderr: z.string().optional(),
        exitCode: z.number().optional(),
        decision: z.string().optional(),
        durationMs: z.number().optional(),
      }),
    ),
  }),
  block("plan_mode", {
    plan: z.string(),
    /** Empty when the plan has no title. */
    heading: z.string(),
    /** The headings below that. */
    sections: z.array(z.string()),
    planFilePath: nullableText,
    status: planStatus,
    toolCalls: z.array(toolCall),
  }),
  block("recap", content),
  block("agent_message", {
    sender: z.string(),
    body: z.string(),
    reply: object({ summary: z.string(), timestamp: nullableText }).nullable(),
  }),
  block("task_notification", content),
  block("local_command", content),
  block("attachment", { path: z.string(), ...content }),
]);
/** One step of a turn. */
export type ContentBlock = z.infer<typeof contentBlockSchema>;

const turnFields = {
  turnIndex: z.number(),
  ref: z.string(),
  timestamp: nullableText,
  /** Null for a turn that no prompt opened. */
  userMessage: nullableText,
  /** The compaction before this turn. */
  compactionSummary: nullableText,
  /** It came from the session that this one was forked from. */
  inherited: z.boolean(),
  /** The user rewound past it. */
  abandoned: z.boolean(),
};

/** A session or sub-agent, turn by turn. */
export const overviewSchema = object({
  marker,
  sessionId: z.string(),
  provider: z.string(),
  title: z.string(),
  project: z.string(),
  cwd: z.string(),
  model: z.string(),
  branchedFrom: object({ sessionId: z.string(), turnIndex: z.number().nullable() }).nullable(),
  compacted: z.boolean(),
  turns: z.array(
    object({
      ...turnFields,
      /** Typed while the agent was busy. */
      queuedPrompts: z.array(z.string()),
      /** The user's feedback on calls and plans, and their answers. `question` is null for feedback. */
      responses: z.array(object({ question: nullableText, text: z.string() })),
      plans: z.array(object({ heading: z.string(), status: planStatus, text: z.string() })),
      /** The user stopped the agent. */
      interrupted: z.boolean(),
      /** What other agents sent to this one. */
      agentMessages: z.array(object({ sender: z.string(), body: z.string() })),
      assistantMessage: nullableText,
      toolSummary: z.record(z.string(), z.number()),
      subAgents: z.array(subAgent),
      hasThinking: z.boolean(),
      /** Some tool call failed. */
      isError: z.boolean(),
    }),
  ),
  /** All of the session's sub-agents, also those that no turn here started. Empty for a sub-agent. */
  agents: z.array(subAgent),
  stats: object({ totalTurns: z.number(), totalToolCalls: z.number(), totalTokens: tokens }),
});
/** A session or sub-agent, turn by turn. */
export interface Overview extends z.infer<typeof overviewSchema> {}

/** One turn in full. */
export const turnDetailSchema = object({
  marker,
  sessionId: z.string(),
  agentId: nullableText,
  ...turnFields,
  contentBlocks: z.array(contentBlockSchema),
  tokenUsage: tokens.nullable(),
  contextUsage: contextUsage.optional(),
  model: nullableText,
  durationMs: z.number().nullable(),
  /** The place in this turn that the ref named. */
  location: z.string().optional(),
  /** The transcript's own line, when the ref named one that holds no part of the conversation. */
  record: z.string().optional(),
});
/** One turn in full. */
export interface TurnDetail extends z.infer<typeof turnDetailSchema> {}

/** A sub-agent or teammate. */
export const agentContextSchema = object({
  marker,
  sessionId: z.string(),
  agentId: z.string(),
  name: nullableText,
  type: nullableText,
  parentToolCallId: nullableText,
  isBackground: z.boolean(),
  teamContext: object({
    teamName: z.string(),
    role: z.string(),
    currentTask: object({ id: z.string(), subject: z.string(), status: z.string() }).nullable(),
  }).nullable(),
  overview: overviewSchema,
});
/** A sub-agent or teammate. */
export interface AgentContext extends z.infer<typeof agentContextSchema> {}

/** What an event's ref opens. A wiki page opens as an event of type `wiki_page`. */
export const eventContextSchema = object({ marker, event: eventSchema });
/** What an event's ref opens. A wiki page opens as an event of type `wiki_page`. */
export interface EventContext extends z.infer<typeof eventContextSchema> {
  event: LoggedEvent;
}

/** What `Memory.context` returns. `turns`, `contentBlocks`, `overview` or `event` shows which it is. */
export const contextResultSchema = z.union([
  overviewSchema,
  turnDetailSchema,
  agentContextSchema,
  eventContextSchema,
]);
/** What `Memory.context` returns. `turns`, `contentBlocks`, `overview` or `event` shows which it is. */
export type ContextResult = TurnDetail | NoTurn<Overview> | NoTurn<AgentContext> | NoTurn<EventContext>;

/** Lets a program read a turn's fields, such as `userMessage`, from whatever a hit's ref opened. */
type NoTurn<Other> = Other & {
  [Field in Exclude<keyof TurnDetail, keyof Other | "contentBlocks">]?: undefined;
};
