import * as z from "zod";
import { marker, object } from "../../core/object-schema.js";

const item = object({ text: z.string(), timestamp: z.string().nullable(), ref: z.string() });
/** One line of history, and where it leads. */
export interface FocusItem extends z.infer<typeof item> {}

/** A diagnosis, and how it ended. */
export const investigationSchema = object({
  /** The id of its event, by which it is resolved. */
  id: z.string(),
  symptom: z.string(),
  hypothesis: z.string(),
  project: z.string(),
  timestamp: z.string().nullable(),
  ref: z.string(),
  /** `open`, `confirmed`, `refuted` or `abandoned`. */
  outcome: z.string(),
  evidence: z.string().nullable(),
});
/** A diagnosis, and how it ended. */
export interface Investigation extends z.infer<typeof investigationSchema> {}

/** What `Memory.focus` returns. Lists are newest first. */
export const focusSchema = object({
  marker,
  project: z.string(),
  /** The project's latest session that is neither automated nor the calling one. Null when it has none. */
  stopped: object({
    sessionId: z.string(),
    provider: z.string(),
    title: z.string(),
    branch: z.string(),
    timestamp: z.string().nullable(),
    prompt: z.string(),
    /** The last answer, and never a remark in mid-task. Empty when there is none. */
    reply: z.string(),
    /** The request that it answers, where that is not `prompt`: a short one after it, or one before it. */
    replyTo: z.string().nullable(),
    ref: z.string(),
  }).nullable(),
  /** How many of its sessions a program ran. Work never stopped in one of those. */
  automatedSessions: z.number(),
  /** The person's standing instructions, the most repeated first. */
  rules: z.array(item),
  /** The latest decisions that nothing has replaced. */
  decisions: z.array(item),
  wrapup: item.nullable(),
  commits: z.array(item),
  research: z.array(item),
  openThreads: z.array(item),
  openInvestigations: z.array(investigationSchema),
  /** Projects that are distinctively worked on in the same days. */
  related: z.array(z.string()),
  maneuvers: z.array(z.string()),
  /** All of it, in about 400 tokens, between recall markers. */
  text: z.string(),
});
/** What `Memory.focus` returns. Lists are newest first. */
export interface Focus extends z.infer<typeof focusSchema> {}

/** What `Memory.focus` returns with `all`. */
export const standupSchema = object({
  marker,
  since: z.string(),
  /** The period's end, exclusive. Null when it runs up to now. */
  before: z.string().nullable(),
  /** The sessions that spoke in the last 30 minutes and have not ended, but for automated ones and the calling one. */
  live: z.array(
    object({
      sessionId: z.string(),
      provider: z.string(),
      project: z.string(),
      title: z.string(),
      branch: z.string(),
      /** False while it waits for the person. */
      isWorking: z.boolean(),
      /** The last request that says something of the work. */
      prompt: z.string(),
      timestamp: z.string().nullable(),
      ref: z.string(),
    }),
  ),
  /** By name. The reader's own days, and the items of each, are oldest first. */
  projects: z.array(
    object({
      project: z.string(),
      projectId: z.string(),
      days: z.array(
        object({
          day: z.string(),
          /** `merges` is the number of the pull request that a commit squashes or merges. */
          commits: z.array(object({ ...item.shape, hash: z.string(), merges: z.number().nullable() })),
          /** `actions` has `opened` and `merged`, as far as they happened in the period. */
          pullRequests: z.array(
            object({ ...item.shape, number: z.number().nullable(), actions: z.array(z.string()) }),
          ),
          decisions: z.array(item),
        }),
      ),
    }),
  ),
  /** All of it, between recall markers. */
  text: z.string(),
});
/** What `Memory.focus` returns with `all`. */
export interface Standup extends z.infer<typeof standupSchema> {}

/** What `Memory.wrapup` returns. */
export const wrapupResultSchema = object({
  marker,
  /** Null when the session is not indexed yet. */
  digest: object({
    sessionId: z.string(),
    title: z.string(),
    project: z.string(),
    branch: z.string(),
    startedAt: z.string().nullable(),
    lastAt: z.string().nullable(),
    turnCount: z.number(),
    prompts: z.array(z.string()),
    files: z.array(z.string()),
    commits: z.array(item),
    pushes: z.number(),
    research: z.array(item),
    openInvestigations: z.array(investigationSchema),
  }).nullable(),
  /** The ref of the wrap-up, when one was recorded. */
  recorded: z.string().nullable(),
});
/** What `Memory.wrapup` returns. */
export interface WrapupResult extends z.infer<typeof wrapupResultSchema> {}

/** What `Memory.investigate` returns. */
export const investigateResultSchema = object({
  marker,
  /** The investigation that was logged or resolved. Null when only recalling. */
  recorded: investigationSchema.nullable(),
  /** Earlier diagnoses of similar symptoms, the closest first. With no symptom, the open ones. */
  similar: z.array(investigationSchema),
  /** Places in transcripts that speak of the symptom. */
  mentions: z.array(item),
});
/** What `Memory.investigate` returns. */
export interface InvestigateResult extends z.infer<typeof investigateResultSchema> {}

/** What `Memory.sessionStart` returns. */
export const sessionStartSchema = object({
  /** What the agent is told, between recall markers. Empty when there is nothing to tell. */
  text: z.string(),
  /** Which of `rules`, `focus`, `recent` and `instructions` it holds. */
  parts: z.array(z.string()),
  /** Why it is empty, or else null. */
  reason: z.string().nullable(),
});
/** What `Memory.sessionStart` returns. */
export interface SessionStart extends z.infer<typeof sessionStartSchema> {}
