import * as z from "zod";
import { counts, marker, object, tokens } from "../../core/object-schema.js";

const splitTokens = object({
  ...tokens.shape,
  /** The input that was neither read from the provider's cache nor written to it. */
  freshInput: z.number().optional(),
  cacheWrite: z.number().optional(),
  cacheRead: z.number().optional(),
});

const work = {
  /** Those with a turn of their own here. One that spans two days counts in both. */
  sessions: z.number(),
  /** On the main thread. A turn that forks share counts once. */
  turns: z.number(),
  /** Turns at which the client compacted the main thread. */
  compactions: z.number(),
  /** Sub-agents' too. Input includes cached tokens. */
  tokens: splitTokens,
};

const ranking = z.array(object({ name: z.string(), count: z.number() }));

/** What `Memory.stats` returns. */
export const statsSchema = object({
  marker,
  totals: object(work),
  /** The most turns first. */
  projects: z.array(object({ project: z.string(), projectId: z.string(), ...work })),
  /** The most turns first. */
  providers: z.array(object({ provider: z.string(), ...work })),
  /** The most input first. `model` is null for calls whose model the client did not record. */
  models: z.array(object({ model: z.string().nullable(), tokens: splitTokens })),
  /** The reader's own days, as `2026-01-24`, oldest first. A turn belongs to the day on which it began. */
  days: z.array(object({ day: z.string(), ...work })),
  /** How many of the sessions are in each state. */
  states: counts,
  /** The hints that hooks gave on this machine, the most frequent kind first. Of the filters, only the times apply. */
  hints: z.array(
    object({
      kind: z.string(),
      given: z.number(),
      /** How many had their ref, or its session, opened within an hour. */
      opened: z.number(),
    }),
  ),
  /** How history has been recalled on this machine. Of the filters, only the times apply. */
  recall: object({
    calls: z.number(),
    /** Lines of the usage log that could not be read, and so are not counted. */
    unreadable: z.number(),
    /** The share of calls that found nothing, from 0 to 1. */
    emptyRate: z.number(),
    /** Calls by front end: `cli` or `mcp`. */
    via: counts,
    /** The most called first. */
    tools: z.array(
      object({ tool: z.string(), calls: z.number(), meanResults: z.number(), emptyRate: z.number() }),
    ),
    /** Oldest first. */
    days: z.array(object({ day: z.string(), calls: z.number() })),
    /** The ten most searched for. */
    topQueries: ranking,
    /** The ten sessions, refs or files that were most opened or traced. */
    topOpened: ranking,
    /** The ten projects that calls were most often limited to. */
    topProjects: ranking,
    /** What each calling session did. Calls from outside one count together until a pause of 30 minutes. */
    patterns: object({
      searchThenOpen: z.number(),
      searchOnly: z.number(),
      openOnly: z.number(),
      other: z.number(),
    }),
  }),
});
/** What `Memory.stats` returns. */
export interface Stats extends z.infer<typeof statsSchema> {}
