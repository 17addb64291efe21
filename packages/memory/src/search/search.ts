import { RECALL_START } from "@backtrail/schema";
import type { Matches, Selection } from "@backtrail/store";
import type { View, Workspace } from "../core/workspace.js";
import { supersededBy } from "../features/graph/superseded.js";
import { hasWiki } from "../features/wiki/location.js";
import { boundedQuery } from "./bounded-query.js";
import { confidenceOf } from "./confidence.js";
import { coverageOf } from "./coverage.js";
import { FACET_DEPTH, facetsOf } from "./facets.js";
import { groupBySession, hitOf } from "./hits.js";
import { missingWordsOf } from "./missing-words.js";
import type { SearchOptions } from "./options.js";
import { Picker, type Ranking } from "./pick.js";
import { checkRequest, filterFor, type Request } from "./request.js";
import type { SearchResult } from "./schemas.js";
import type { Neighbours } from "./semantic/neighbours.js";
import { ShownHits } from "./shown.js";

/** @param audience - Hits that nobody will see are not recorded as shown. */
export async function search(
  workspace: Workspace,
  query: string,
  options: SearchOptions,
  audience: "caller" | "unseen" = "caller",
): Promise<SearchResult> {
  const request = checkRequest(workspace.settings, query, options);
  options.signal?.throwIfAborted();
  if (options.regex || options.exact) return (await import("./scan/search.js")).scan(workspace, request);
  const neighbours =
    request.mode === "keyword"
      ? null
      : await (await import("./semantic/neighbours.js")).findNeighbours(workspace, request);
  const served: Request = neighbours?.rank ? request : { ...request, mode: "keyword" };
  const found = workspace.read((view) =>
    answer(workspace, view, served, neighbours, audience === "caller" ? ShownHits.of(view) : null),
  );
  if (audience === "unseen" || !hasWiki(workspace.settings)) return found;
  return (await import("../features/wiki/search-hits.js")).withWikiHits(workspace, served, found);
}

function answer(
  workspace: Workspace,
  view: View,
  request: Request,
  neighbours: Neighbours | null,
  shown: ShownHits | null,
): SearchResult {
  const { options } = request;
  const notices = neighbours?.notice ? [neighbours.notice] : [];
  const query = boundedQuery(request.query, notices);
  const selection = view.snapshot.select(filterFor(view, request));
  const matches = selection.search(query, request.rank);
  const ranking = rankingOf(view, selection, matches, neighbours);

  const picker = new Picker(view, request, query, (options.fresh && shown?.read()) || new Set());
  const picked = picker.pick(ranking);
  const hits = picked.map((candidate) =>
    hitOf(view, candidate, picker.snippetOf(candidate), options.explain ?? false),
  );
  if (options.type || options.shape) {
    const labels = view.snapshot.events.labels(picked.map(({ ranked }) => ranked));
    for (const [at, { hit }] of hits.entries())
      hit.eventType ??= labels.get(picked[at]?.ranked.part ?? 0)?.type;
  }
  const places = picked.map(({ event, record, session }) =>
    event
      ? { eventId: event.event_id }
      : { sessionId: session?.sessionId ?? "", agentId: record?.agentId ?? null, turn: record?.turn ?? -1 },
  );
  for (const [at, successor] of supersededBy(workspace, places).entries()) {
    if (successor && hits[at]) hits[at].hit.supersededBy = successor;
  }
  const isRecorded =
    !workspace.isInMemory &&
    shown?.add(picked.flatMap((each) => [each, ...each.duplicates]).map((each) => each.identity));
  if (options.fresh && !shown)
    notices.push("No agent's session id is in the environment, so nothing counts as already shown.");
  else if (options.fresh && !isRecorded)
    notices.push("These hits could not be recorded as shown, since nothing can be written here.");

  const confidence = confidenceOf(matches, picked);
  return {
    marker: RECALL_START,
    query: request.query,
    confidence,
    totalHits: ranking.total - picker.rejected - picker.folded - picker.seen,
    returnedHits: hits.length,
    sessionsSearched: selection.sessions,
    excluded: query.excluded.map((clause) => clause.text),
    missingWords: missingWordsOf(view, matches.missing, confidence !== "strong"),
    results: groupBySession(hits),
    facets: facetsOf(view, options.caseSensitive ? picker.accepted : ranking.top(FACET_DEPTH)),
    coverage: coverageOf(view, workspace.status, selection, {
      hiddenByFilters: matches.hidden + picker.seen,
      estimated:
        !picker.isExhausted &&
        Boolean(picker.folded > 0 || options.caseSensitive || options.source || (options.fresh && shown)),
      vectors: neighbours?.rank !== undefined,
      notices,
    }),
  };
}

function rankingOf(
  view: View,
  selection: Selection,
  matches: Matches,
  neighbours: Neighbours | null,
): Ranking {
  const keyword: Ranking = {
    total: matches.total,
    top: (count) => matches.top(count),
    signature: (part) =>
      matches
        .support([part])
        .map(({ held }) => held)
        .join(),
  };
  return neighbours?.rank?.(view, selection, matches, keyword) ?? keyword;
}
