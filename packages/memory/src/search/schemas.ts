import { successorSchema } from "@backtrail/causal-graph/schemas";
import * as z from "zod";
import { counts, marker, object } from "../core/object-schema.js";
import { outcomeSchema } from "../read/digests/outcome-schema.js";

const facet = z.array(object({ name: z.string(), count: z.number() }));

/** One place that matches. */
export const hitSchema = object({
  /** Opens this place with `context`. It stays valid through rebuilds. */
  ref: z.string(),
  /** The same place, by the shortest unique start of the session's id and without the anchor. For typing. */
  shortRef: z.string(),
  /** Such as `turn/3/toolCall/<id>/result`, `event/<id>` or `wiki/<page>`. */
  location: z.string(),
  /** `prompt`, `plan`, `task`, `reply`, `thinking`, `toolInput`, `toolResult`, `summary`, `event` or `wiki`; in a scan, also `record`. */
  kind: z.string(),
  snippet: z.string(),
  matchCount: z.number(),
  timestamp: z.string().nullable(),
  /** The user rewound past it. */
  abandoned: z.boolean(),
  /** Comparable across the whole reply, but not between replies. */
  score: z.number(),
  /** `keyword`, `semantic` or `both`; `scan` with `regex` or `exact`. */
  source: z.string(),
  /** The host name of the machine that it came from. */
  machine: z.string().optional(),
  /** With `outcomes`: whether what its turn changed has held. Absent where the turn changed nothing. */
  outcome: outcomeSchema.optional(),
  /** The later decision that replaced the one made here, once the causal graph has been built. */
  supersededBy: successorSchema.optional(),
  toolName: z.string().optional(),
  agentName: z.string().optional(),
  eventType: z.string().optional(),
  /** Of its turn's prompt. */
  intent: z.string().optional(),
  /** The refs of near-identical hits that were folded into this one: the first few. */
  duplicates: z.array(z.string()).optional(),
  /** How many were folded, as far as the reply read. They count as hits, and `offset` reaches them after all others. */
  duplicateCount: z.number().optional(),
  /** With `explain`: the parts that add up to `score`. */
  explain: counts.optional(),
});
/** One place that matches. */
export interface Hit extends z.infer<typeof hitSchema> {}

/** The hits of one session. `sessionId` is null for a wiki page, and for the events without a session. */
export const sessionHitsSchema = object({
  sessionId: z.string().nullable(),
  provider: z.string(),
  title: z.string(),
  project: z.string(),
  projectId: z.string(),
  cwd: z.string(),
  /** That of its best hit. */
  score: z.number(),
  /** How many of all hits are this session's own. A search with `session` lists them. Absent without an indexed session. */
  totalHits: z.number().optional(),
  hits: z.array(hitSchema),
});
/** The hits of one session. `sessionId` is null for a wiki page, and for the events without a session. */
export interface SessionHits extends z.infer<typeof sessionHitsSchema> {}

/** What `Memory.search` returns. */
export const searchResultSchema = object({
  marker,
  query: z.string(),
  /** `strong` when one passage holds nearly all that was asked, `none` when none holds much of it. */
  confidence: z.enum(["strong", "weak", "none"]),
  /** Every place that matches and passes the filters, repeats included. No limit or offset changes it. */
  totalHits: z.number(),
  returnedHits: z.number(),
  /** The `offset` of the next page. Null after the last. */
  nextOffset: z.number().nullable(),
  sessionsSearched: z.number(),
  /** What `-word` took out of the results. */
  excluded: z.array(z.string()),
  /** The query's words that occur nowhere, each with close spellings that do. `searched` is one that took its place. */
  missingWords: z.array(
    object({ word: z.string(), suggestions: z.array(z.string()), searched: z.string().optional() }),
  ),
  /** Ordered by best hit. */
  results: z.array(sessionHitsSchema),
  /** Counted over all hits. A count is the `totalHits` that a filter for that value gives. */
  facets: object({
    projects: facet,
    providers: facet,
    /** The hits that no client wrote, such as commits read from git, if there are any. The provider `none` selects them. */
    withoutProvider: z.number().optional(),
    kinds: facet,
    /** Of events, and of the tool calls that made events. */
    types: facet,
    /** The diff shapes of commits. */
    shapes: facet,
    sources: facet,
    intents: facet,
    time: object({
      oldest: z.string().nullable(),
      newest: z.string().nullable(),
      months: facet,
      days: facet,
    }),
    /** With `histogram`: the hours, days, weeks, months or years that have hits, oldest first. */
    histogram: z.array(object({ since: z.string(), before: z.string(), count: z.number() })).optional(),
  }),
  coverage: object({
    sessions: z.number(),
    /** The size of those sessions as the clients wrote them. */
    bytes: z.number(),
    /** What could not be indexed in all of history, by reason. */
    skipped: counts,
    /** How many texts were too long to be indexed whole. */
    cut: z.number(),
    /** The newest history may be missing. `notices` says why. */
    stale: z.boolean(),
    /** Matches that a filter or `fresh` left out, the calling session's own turns included. Repeats count. */
    hiddenByFilters: z.number(),
    /** `totalHits` is an upper bound, because `caseSensitive` or `fresh` would have had to read over 5,000 matches. */
    estimated: z.boolean(),
    /** Whether vectors took part. */
    vectors: z.boolean(),
    /** Sentences for the reader, on anything that limits this reply. */
    notices: z.array(z.string()),
  }),
});
/** What `Memory.search` returns. */
export interface SearchResult extends z.infer<typeof searchResultSchema> {}
