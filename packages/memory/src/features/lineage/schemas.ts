import * as z from "zod";
import { marker, object, sessionCommitSchema } from "../../core/object-schema.js";

const nullableText = z.string().nullable();

const treeNode = object({
  /** Unique in its tree. A session's is its `sessionId`. */
  id: z.string(),
  /** `session`, `missing` (a parent that is not indexed), `rewind`, `compaction` or `subagent`. */
  kind: z.string(),
  /** The session that it is, or lies in. */
  sessionId: z.string(),
  /** A unique start of `sessionId`. */
  shortId: z.string(),
  agentId: nullableText,
  /** A session's title, a sub-agent's name, or the first prompt that a rewind left behind. */
  title: z.string(),
  /** A fork's first prompt of its own. Forks often keep their parent's title. */
  firstPrompt: nullableText,
  /** A session's: `new`, `active`, `completed` or `archived`. */
  state: nullableText,
  /** A session's includes inherited turns. */
  turnCount: z.number(),
  startedAt: nullableText,
  lastAt: nullableText,
  /** Null for a missing session. */
  ref: nullableText,
});
/** A session, or a place where one branched. */
export interface TreeNode extends z.infer<typeof treeNode> {}

const treeEdge = object({
  from: z.string(),
  to: z.string(),
  /** `fork`, `plan` (`to` carries out what `from` planned), `rewind`, `compaction` or `subagent`. */
  type: z.string(),
  /** The last turn of `from` before the branch, or the one that started a sub-agent or made the plan. Null when none is known. */
  turn: z.number().nullable(),
  /** `recordedId`, `sharedMessages`, `samePlan`, `rewrittenFile`, `recordedSummary` or `timeOverlap`. */
  evidence: z.string(),
});
/** How a node descends from another. */
export interface TreeEdge extends z.infer<typeof treeEdge> {}

/** What `Memory.tree` returns. */
export const treeResultSchema = object({
  marker,
  /** The session that was asked for. */
  sessionId: z.string(),
  provider: z.string(),
  /** The origin first, and each node before those below it. */
  nodes: z.array(treeNode),
  /** One for each node but the first. */
  edges: z.array(treeEdge),
  format: z.string(),
  /** The drawing, for `dot`, `mermaid` and `svg` without `output`. */
  content: nullableText,
  /** The file that was written. */
  output: nullableText,
});
/** What `Memory.tree` returns. */
export interface TreeResult extends z.infer<typeof treeResultSchema> {}

const said = object({ turn: z.number(), text: z.string(), ref: z.string() });

const work = object({
  /** What the user typed, without the turns that a rewind left behind. */
  prompts: z.array(
    said.extend({
      /** The agent's question that it answers. */
      question: z.string().optional(),
      /** The tool whose call it turned down or commented on. */
      feedbackOn: z.string().optional(),
    }),
  ),
  /** The latest plan that the user approved. */
  plan: said.nullable(),
  /** The user stopped the agent, and nothing was asked or said after that. */
  interrupted: z.boolean(),
  /** The files that tools changed, relative to the session's directory where they lie in it. */
  files: z.array(z.string()),
  commits: z.array(sessionCommitSchema),
  lastTest: object({
    command: z.string(),
    /** `passed`, `failed` or `unknown`. */
    outcome: z.string(),
    /** The end of what it printed. */
    output: z.string(),
    ref: z.string(),
  }).nullable(),
  lastReply: said.nullable(),
  /** Where that is only a remark in mid-task, the last reply that ended a piece of work. */
  lastAnswer: said.nullable(),
});
/** What was asked and done in a stretch of a session, by its sub-agents too. */
export interface Work extends z.infer<typeof work> {}

const sessionWork = work.extend({ sessionId: z.string(), shortId: z.string(), title: z.string() });

/** What `Memory.diff` returns. */
export const diffResultSchema = object({
  marker,
  /** Null when the two share no message. Its turns and refs are those of `a`. */
  shared: work.nullable(),
  a: sessionWork,
  b: sessionWork,
});
/** What `Memory.diff` returns. */
export interface DiffResult extends z.infer<typeof diffResultSchema> {}

const ruling = object({ summary: z.string(), rationale: nullableText, ref: z.string() });

/** What `Memory.handoff` returns. */
export const handoffResultSchema = object({
  marker,
  /** In the order given. What one shares with an earlier one is left out of it. */
  sessions: z.array(
    sessionWork.extend({
      provider: z.string(),
      project: z.string(),
      cwd: z.string(),
      gitBranch: z.string(),
      state: z.string(),
      lastAt: nullableText,
      /** The earlier session of this brief with which it shares its start. */
      continues: nullableText,
      /** The latest compaction's summary. */
      summary: nullableText,
      /** The rules of its project, unless an earlier session of this brief lists them. */
      rules: z.array(ruling),
      /** Its decisions that nothing has replaced, oldest first. */
      decisions: z.array(ruling),
      /** What was not done on the agent's latest to-do list. */
      openTasks: z.array(z.string()),
    }),
  ),
  /** The brief, in Markdown. */
  text: z.string(),
  /** The file that was written. */
  output: nullableText,
});
/** What `Memory.handoff` returns. */
export interface HandoffResult extends z.infer<typeof handoffResultSchema> {}
