import { RECALL_START } from "@backtrail/schema";
import type { Workspace } from "../core/workspace.js";
import { coverageOf } from "./coverage.js";
import { facetsOf } from "./facets.js";
import { groupBySession } from "./hits.js";
import type { SearchOptions } from "./options.js";
import { nextOffsetOf } from "./page.js";
import { wantsPassages } from "./passages.js";
import { checkRequest, filterFor, type Request } from "./request.js";
import type { Retrievers } from "./retriever.js";
import type { SearchResult } from "./schemas.js";

/** A search that a feature makes for itself. Nobody sees its hits, so they are not recorded as shown. */
export type QuietSearch = (query: string, options: SearchOptions) => Promise<SearchResult>;

export async function search(
  workspace: Workspace,
  retrievers: Retrievers,
  query: string,
  options: SearchOptions,
  audience: Request["audience"] = "caller",
): Promise<SearchResult> {
  const request = checkRequest(workspace.settings, query, options, audience);
  options.signal?.throwIfAborted();
  const way = options.regex || options.exact ? "scan" : request.mode === "keyword" ? "keyword" : "semantic";
  const retrieve = await retrievers[way](workspace, request);
  return workspace.read((view): SearchResult => {
    const selection = view.snapshot.select({
      ...filterFor(view, request),
      withPassages: wantsPassages(request),
    });
    const found = retrieve(view, selection);
    const { hits, confidence, excluded, missingWords, tally, sources, coverage } = found;
    const totalHits = Object.values(sources).reduce((sum, count) => sum + count, 0);
    return {
      marker: RECALL_START,
      query: found.query ?? query,
      confidence,
      totalHits,
      returnedHits: hits.length,
      nextOffset: nextOffsetOf(request, hits.length, totalHits),
      sessionsSearched: selection.sessions,
      excluded,
      missingWords,
      results: groupBySession(hits, tally.sessions),
      facets: facetsOf(view, tally, sources, options),
      coverage: coverageOf(view, workspace.status, selection, coverage),
    };
  });
}
