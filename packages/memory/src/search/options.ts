import { findPeriod, INTENTS } from "@backtrail/ranking";
import { BacktrailError } from "@backtrail/schema";
import { KINDS, type PartFilter, type RankOptions } from "@backtrail/store";
import { DIFF_SHAPES } from "@backtrail/store/internal";
import { commaList, invalidOption, list, oneOf, text, wholeNumber } from "../options/check.js";
import { checkFilters, clockFor, type FilterOptions } from "../options/filters.js";
import type { TaskOptions } from "../refresh/options.js";
import { familyOf } from "../sessions/family.js";
import { Lifecycles, type MarkFilters } from "../sessions/lifecycle.js";
import { callingSession, findTarget, resolveTarget } from "../sessions/resolve.js";
import type { Settings } from "../settings.js";
import type { View } from "../workspace.js";
import { LONGEST_QUERY } from "./bounded-query.js";

/** Options of `Memory.search`. `cwd` includes subfolders. */
export interface SearchOptions extends FilterOptions, MarkFilters, TaskOptions {
  /** Only events of this type or family, and the tool calls that made such events. */
  type?: string | readonly string[];
  /** Only commits whose diff has this shape: `bootstrap`, `construct`, `surgical` or `rework`. */
  shape?: string | readonly string[];
  /** Only hits found this way: `keyword`, `semantic` or `both`. */
  source?: string | readonly string[];
  /** `prompt`, `reply`, `thinking`, `toolInput`, `toolResult`, `summary`, `event` or `wiki`. */
  kind?: string | readonly string[];
  /** The git branch that a turn was on. */
  branch?: string;
  /** What the turn's prompt asked for, such as `bug-fixes`. */
  intent?: string | readonly string[];
  /** Only this session, with its sub-agents and what it inherited: an id, a unique start of one, or a ref. */
  session?: string;
  /** Only this session, its ancestors and its descendants. */
  family?: string;
  /** Not these sessions. */
  excludeSession?: string | readonly string[];
  /** Also search the turns that the calling agent still has in view. */
  includeCurrent?: boolean;
  /** Leave out hits already shown to the calling agent since its last compaction. */
  fresh?: boolean;
  /** The most hits to return. Default: 10. */
  limit?: number;
  /** The most sessions that they come from. */
  sessionLimit?: number;
  /** The most hits from one session. */
  hitsPerSession?: number;
  /** Words must stand in the text as typed. */
  caseSensitive?: boolean;
  /** Default: `relevance`. */
  sort?: "relevance" | "recent";
  /** Say of each hit whether what its turn changed has held, by reading git. */
  outcomes?: boolean;
  /** Give each hit its score by part. */
  explain?: boolean;
  /** Default: `hybrid` once config.json names an embedder, else `keyword`. */
  mode?: "keyword" | "semantic" | "hybrid";
  /** Scan the whole archive for the query as a JavaScript regular expression. */
  regex?: boolean;
  /** Scan the whole archive for the query as a substring. */
  exact?: boolean;
  /**
   * Measure proximity for every match, and not only for the best 500. The benchmark compares the two.
   * @internal
   */
  exhaustive?: boolean;
}

export const MODES = ["keyword", "semantic", "hybrid"] as const;

/** A search's options, checked. */
export interface Request {
  query: string;
  options: SearchOptions;
  filter: PartFilter;
  sources: string[] | undefined;
  rank: RankOptions;
  limit: number;
  sessionLimit: number;
  hitsPerSession: number;
  mode: NonNullable<SearchOptions["mode"]>;
}

export function checkRequest(settings: Settings, query: string, options: SearchOptions): Request {
  if (typeof query !== "string") throw invalidOption("The query", query, "text");
  if (options.regex && options.exact)
    throw new BacktrailError("invalid_argument", "Give either regex or exact, not both.");
  if (options.fresh && (options.regex || options.exact))
    throw new BacktrailError("invalid_argument", "A scan lists every match, so it cannot be given fresh.");
  if ((options.mode === "semantic" || options.mode === "hybrid") && (options.regex || options.exact))
    throw new BacktrailError(
      "invalid_argument",
      `A scan uses no vectors, so its mode cannot be ${options.mode}.`,
    );
  const hasEmbedder = settings.config.embedder !== null;
  const mode = oneOf("mode", options.mode ?? (hasEmbedder ? "hybrid" : "keyword"), MODES);
  const period = findPeriod(query.slice(0, LONGEST_QUERY), clockFor(settings, options));
  return {
    query,
    options,
    filter: {
      ...checkFilters(settings, options),
      branch: text("branch", options.branch),
      kinds: list("kind", options.kind, [...KINDS, "wiki"]),
      intents: list("intent", options.intent, INTENTS),
      types: commaList("type", options.type),
      shapes: list("shape", options.shape, DIFF_SHAPES),
    },
    sources: list("source", options.source, ["keyword", "semantic", "both"]),
    rank: {
      sort: oneOf("sort", options.sort ?? "relevance", ["relevance", "recent"] as const),
      period: period ?? undefined,
      exhaustive: options.exhaustive,
    },
    limit: wholeNumber("limit", options.limit, 1) ?? 10,
    sessionLimit: wholeNumber("sessionLimit", options.sessionLimit, 1) ?? Infinity,
    hitsPerSession: wholeNumber("hitsPerSession", options.hitsPerSession, 1) ?? Infinity,
    mode,
  };
}

/** The filter, with the options that name sessions looked up. */
export function filterFor(view: View, { filter, options }: Request): PartFilter {
  const session = text("session", options.session);
  const member = text("family", options.family);
  const family =
    member === undefined
      ? undefined
      : familyOf(view, resolveTarget(view, member).session).map(({ sessionId }) => sessionId);
  const marked = Lifecycles.select(view, options);
  const caller =
    (session ?? member) === undefined && !options.includeCurrent ? callingSession(view)?.record : undefined;
  return {
    ...filter,
    sessionIds: family && marked ? family.filter((id) => marked.includes(id)) : (family ?? marked),
    sessionId: session === undefined ? undefined : resolveTarget(view, session).session.sessionId,
    // One that is not indexed yet has nothing to leave out, but its events may be.
    excludeSessionIds: list("excludeSession", options.excludeSession)?.map(
      (name) => findTarget(view, name)?.session.sessionId ?? name,
    ),
    inView: caller && { session: caller.id, fromTurn: view.snapshot.turns.lastCompaction(caller.id) },
  };
}
