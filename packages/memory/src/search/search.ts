import { RECALL_START } from "@backtrail/schema";
import type { Workspace } from "../core/workspace.js";
import { coverageOf } from "./coverage.js";
import { facetsOf } from "./facets.js";
import { groupBySession } from "./hits.js";
import type { SearchOptions } from "./options.js";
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
    const { hits, confidence, totalHits, excluded, missingWords, counted, coverage } = retrieve(
      view,
      selection,
    );
    return {
      marker: RECALL_START,
      query,
      confidence,
      totalHits,
      returnedHits: hits.length,
      sessionsSearched: selection.sessions,
      excluded,
      missingWords,
      results: groupBySession(hits),
      facets: facetsOf(view, counted),
      coverage: coverageOf(view, workspace.status, selection, coverage),
    };
  });
}
