import { findPeriod } from "@backtrail/ranking";
import { usageError } from "@backtrail/schema/options";
import type { PartFilter, RankOptions } from "@backtrail/store";
import { checkFilters, clockFor, isOnly } from "../core/options/filters.js";
import { commaList, listOf } from "../core/options/values.js";
import type { Settings } from "../core/settings.js";
import type { View } from "../core/workspace.js";
import { callingSession, findTarget, resolveTarget } from "../read/sessions/resolve.js";
import { markedSessions } from "../read/sessions/sessions.js";
import { type SearchOptions, searchOptions } from "./options.js";

/** A search's options, checked. */
export interface Request {
  query: string;
  options: SearchOptions;
  filter: PartFilter;
  sources: string[] | undefined;
  rank: RankOptions;
  limit: number;
  offset: number;
  sessionLimit: number;
  hitsPerSession: number;
  mode: NonNullable<SearchOptions["mode"]>;
  /** Hits that nobody will see are not recorded as shown. */
  audience: "caller" | "unseen";
}

export function checkRequest(
  settings: Settings,
  query: string,
  options: SearchOptions,
  audience: Request["audience"],
): Request {
  if (options.regex && options.exact)
    throw usageError((named) => `Give either ${named("regex")} or ${named("exact")}, not both.`);
  if (options.fresh && (options.regex || options.exact))
    throw usageError((named) => `A scan lists every match, so it cannot be given ${named("fresh")}.`);
  if ((options.mode === "semantic" || options.mode === "hybrid") && (options.regex || options.exact))
    throw usageError((named) => `A scan uses no vectors, so its ${named("mode")} cannot be ${options.mode}.`);
  const hasEmbedder = settings.config.embedder !== null;
  const mode = options.mode ?? (hasEmbedder ? "hybrid" : "keyword");
  const period = findPeriod(query, clockFor(settings, options));
  return {
    query,
    options,
    filter: {
      ...checkFilters(settings, options),
      branch: options.branch,
      subagents: isOnly(options.subagents),
      kinds: commaList("kind", options.kind),
      intents: commaList("intent", options.intent),
      types: commaList("type", options.type),
      shapes: commaList("shape", options.shape),
    },
    sources: commaList("source", options.source),
    rank: {
      sort: options.sort ?? searchOptions.sort.default,
      period: period ?? undefined,
      exhaustive: options.exhaustive,
    },
    limit: options.limit ?? searchOptions.limit.default,
    offset: options.offset ?? 0,
    sessionLimit: options.sessionLimit ?? Infinity,
    hitsPerSession: options.hitsPerSession ?? Infinity,
    mode,
    audience,
  };
}

/** The filter, with the options that name sessions looked up. */
export function filterFor(view: View, { filter, options }: Request): PartFilter {
  const { session, family: member } = options;
  const family =
    member === undefined ? undefined : view.snapshot.lineage.familyOf(resolveTarget(view, member).session);
  const marked = markedSessions(view, options);
  const caller =
    (session ?? member) === undefined && !options.includeCurrent ? callingSession(view)?.record : undefined;
  return {
    ...filter,
    sessionIds: family && marked ? family.filter((id) => marked.includes(id)) : (family ?? marked),
    sessionId: session === undefined ? undefined : resolveTarget(view, session).session.sessionId,
    // A session that is not indexed yet has no turns to leave out, but its events may be indexed already.
    excludeSessionIds: listOf(options.excludeSession)?.map(
      (name) => findTarget(view, name)?.session.sessionId ?? name,
    ),
    inView: caller && { session: caller.id, fromTurn: view.snapshot.turns.lastCompaction(caller.id) },
  };
}
