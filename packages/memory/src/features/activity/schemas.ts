import * as z from "zod";
import { marker, object } from "../../core/object-schema.js";
import { outcomeSchema } from "../../read/digests/outcome-schema.js";

/** The newest history is missing, since the activity store is read-only or another process is writing it. */
const stale = z.boolean();
/** Why a list is empty, as a sentence. Null when it is not. */
const note = z.string().nullable();
/** How many documents two things share, and their G². */
const strength = { k: z.number(), llr: z.number() };

/** What `Memory.related` returns. */
export const relatedResultSchema = object({
  marker,
  stale,
  /** The project that the name was resolved to, or else the name as given. */
  project: z.string(),
  /** The most distinctive first. `k` counts shared days. */
  related: z.array(object({ project: z.string(), ...strength })),
  /** The days on which the project was worked on. */
  activeDays: z.number(),
  /** The days on which any was. */
  totalDays: z.number(),
  note,
});
/** What `Memory.related` returns. */
export interface RelatedResult extends z.infer<typeof relatedResultSchema> {}

const run = {
  command: z.string(),
  /** Where it ran. Empty when unknown. */
  directory: z.string(),
  timestamp: z.string().nullable(),
  ref: z.string(),
  /** The same place, for typing. */
  shortRef: z.string(),
};

/** What `Memory.maneuvers` returns. */
export const maneuversResultSchema = object({
  marker,
  stale,
  /** Null when only a signal was asked for. */
  project: z.string().nullable(),
  /** The commands that test, lint, build and run it, by kind, and then the most usual first. */
  routines: z.array(
    object({
      ...run,
      project: z.string(),
      /** Such as `test`, `integration test` or `lint`. */
      kind: z.string(),
      /** How many sessions it succeeded in. `timestamp` and `ref` are those of the last time. */
      sessions: z.number(),
    }),
  ),
  /** By name. */
  signals: z.array(
    object({
      signal: z.string(),
      /** Who runs it, the most often first. */
      projects: z.array(object({ project: z.string(), sessions: z.number() })),
      /** The signals that fire in the same sessions, of which `k` counts. */
      composesWith: z.array(object({ signal: z.string(), ...strength })),
      /** The last different commands that succeeded, the latest first. */
      commands: z.array(
        object({
          ...run,
          project: z.string(),
          /** The calls within it that fired the signal. */
          calls: z.array(z.string()),
        }),
      ),
    }),
  ),
  /** The projects whose profile is distinctively like this one's. `k` counts the signals in `shared`. */
  peers: z.array(object({ project: z.string(), ...strength, shared: z.array(z.string()) })),
  note,
});
/** What `Memory.maneuvers` returns. */
export interface ManeuversResult extends z.infer<typeof maneuversResultSchema> {}

const edges = z.array(
  object({
    a: z.string(),
    b: z.string(),
    ...strength,
    a_df: z.number(),
    b_df: z.number(),
    expected: z.number(),
    jaccard: z.number(),
  }),
);
const threshold = object({ minK: z.number(), minLlr: z.number() });

/** What `Memory.cooccurrence` returns. It holds names and counts, and no command. */
export const cooccurrenceGraphSchema = object({
  marker,
  stale,
  meta: object({
    version: z.number(),
    generated: z.string(),
    scoring: z.string(),
    n_days: z.number(),
    n_signal_sessions: z.number(),
    n_signals: z.number(),
    thresholds: object({ projects: threshold, composition: threshold, transfer: threshold }),
  }),
  projects: object({
    nodes: z.array(object({ id: z.string(), df_days: z.number() })),
    /** `stable` marks those that `related` shows. */
    edges: z.array(edges.element.extend({ stable: z.boolean() })),
  }),
  maneuvers: object({
    signals: z.array(object({ id: z.string(), df_sessions: z.number(), projects: z.array(z.string()) })),
    /** Each project with each signal that it has, and the latest session in which that fired. */
    uses: z.array(
      object({
        project: z.string(),
        signal: z.string(),
        sessions: z.number(),
        sessionId: z.string().nullable(),
      }),
    ),
    composition: edges,
    transfer: edges,
  }),
});
/** What `Memory.cooccurrence` returns. */
export interface CooccurrenceGraph extends z.infer<typeof cooccurrenceGraphSchema> {}

/** An earlier failure, and what came of it. */
export const fixSchema = object({
  sessionId: z.string(),
  provider: z.string(),
  project: z.string(),
  title: z.string(),
  /** `same` signature, or `partial` when one only holds the other. */
  match: z.string(),
  /**
   * `fixed`: something that belongs to the error was changed, and a later run no longer had it. `unconfirmed`: no run
   * shows whether the change helped. `passed`: a run passed, for no known reason. `open`: none of these.
   */
  status: z.string(),
  /** The later session that fixed it. Null when it was not another one. */
  fixedIn: z.string().nullable(),
  /** Only when no error was given: in how many sessions it showed, and when last. */
  recurrence: object({ sessions: z.number(), last: z.string().nullable() }).optional(),
  /** The user rewound past it. */
  abandoned: z.boolean(),
  /** Where the error first showed. `command` is empty when the user pasted it. */
  failure: object({ ...run, exitCode: z.number().nullable(), error: z.string() }),
  /** How many runs showed the error. */
  attempts: z.number(),
  /** The files that were changed for it, each with its most telling lines. */
  changes: z.array(
    object({ path: z.string(), added: z.array(z.string()), removed: z.array(z.string()), ref: z.string() }),
  ),
  /** The commands that mended it, such as an install, a formatter or the corrected call. */
  commands: z.array(object(run)),
  /** The run that then passed. */
  passed: object(run).nullable(),
  /** What the agent made of the failure. */
  reply: object({ text: z.string(), ref: z.string(), shortRef: z.string() }).nullable(),
  /** Null when no file was changed. */
  outcome: outcomeSchema.nullable(),
});
/** An earlier failure, and what came of it. */
export interface Fix extends z.infer<typeof fixSchema> {}

/** What `Memory.fix` returns. */
export const fixResultSchema = object({
  marker,
  stale,
  /** The lines that were looked for, without their paths, numbers and ids. */
  signatures: z.array(z.string()),
  /** Those that show what was done first, then the closest matches. With no error, the most widespread first. */
  fixes: z.array(fixSchema),
  /** How many turns had such a failure. With no error, how many failures are listed. */
  total: z.number(),
  /** Where the text fits too many different errors to answer for one, the closest of their signatures. */
  alternatives: z.array(z.string()),
});
/** What `Memory.fix` returns. */
export interface FixResult extends z.infer<typeof fixResultSchema> {}
