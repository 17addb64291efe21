import { parseBoundedQuery } from "@backtrail/ranking";
import type { Matches, Selection } from "@backtrail/store";
import { listOf } from "../core/options/values.js";
import type { View, Workspace } from "../core/workspace.js";
import type { Ranking } from "./candidate.js";
import { HitTest } from "./counted.js";
import { currentProject } from "./current-project.js";
import { hitOf } from "./hits.js";
import { MissingWords, withLastWordOpen } from "./missing-words.js";
import { namedBy, namedFirst } from "./named.js";
import { wikiNotices } from "./passages.js";
import { Picker } from "./pick.js";
import type { Request } from "./request.js";
import type { Retrieval, Retriever } from "./retriever.js";
import { ShownHits } from "./shown.js";
import { keepTexts } from "./texts-read.js";

/** What the vector store found, or why it took no part. */
export interface Neighbours {
  notice?: string;
  /** Merges them with the keyword ranking. */
  rank?(view: View, selection: Selection, matches: Matches): Ranking;
}

export const byKeyword: Retriever = async (workspace, request) => (view, selection) =>
  retrieve(workspace, view, selection, request, {});

/** Looks the query's words up in the index, and picks the hits from those matches and any neighbours. */
export function retrieve(
  workspace: Workspace,
  view: View,
  selection: Selection,
  request: Request,
  neighbours: Neighbours,
): Retrieval {
  const { options } = request;
  const shown = request.audience === "caller" ? ShownHits.of(view) : null;
  const text = options.unfinished ? withLastWordOpen(selection, request.query) : request.query;
  const { query: typed, notices } = parseBoundedQuery(text, listOf(options.also));
  notices.unshift(...(neighbours.notice ? [neighbours.notice] : []), ...wikiNotices(view, request));
  const named = namedBy(view, request.query);
  const rank = { ...request.rank, favoured: currentProject(view) };
  const asTyped = selection.search(typed, rank);
  const unnamed = asTyped.missing.filter(
    ({ text }) => !named.ids.some((id) => text.includes(id) || id.includes(text)),
  );
  const missing = new MissingWords(view, typed, unnamed);
  const { respelled } = missing;
  const [query, matches] = respelled ? [respelled, selection.search(respelled, rank)] : [typed, asTyped];
  const ranking = namedFirst(named, selection, neighbours.rank?.(view, selection, matches) ?? matches);

  const test = new HitTest(request, query, (options.fresh && shown?.read()) || new Set());
  const counted = test.count(view, selection, ranking);
  const picker = new Picker(view, request, query, matches, test);
  const picked = picker.pick(ranking);
  const hits = picked.map((candidate) =>
    hitOf(view, candidate, picker.snippetOf(candidate), options.explain ?? false),
  );
  keepTexts(view.snapshot, picked);
  if (options.type || options.shape) {
    const labels = view.snapshot.events.labels(picked.map(({ ranked }) => ranked));
    const ruled = view.snapshot.rulings.typesOf(
      picked.map(({ ranked }) => ranked),
      request.filter.types ?? [],
    );
    for (const [at, { hit }] of hits.entries())
      hit.eventType ??= ruled[at] ?? labels.get(picked[at]?.ranked.part ?? 0)?.type;
  }
  const isRecorded =
    !workspace.isInMemory &&
    shown?.add(picked.flatMap((each) => [each, ...each.duplicates]).map((each) => each.identity));
  if (options.fresh && !shown)
    notices.push("No agent's session id is in the environment, so nothing counts as already shown.");
  else if (options.fresh && !isRecorded)
    notices.push("These hits could not be recorded as shown, since nothing can be written here.");

  const pickedParts = picked.map(({ ranked }) => ranked.part);
  const byWords = named.parts.includes(pickedParts[0] ?? 0) ? "strong" : matches.confidence(pickedParts);
  // Words cannot judge a hit that was found by meaning, and a mended spelling is a guess.
  const isUnsure =
    byWords === "none" ? picked.some(({ ranked }) => ranked.source !== "keyword") : respelled !== undefined;
  const confidence = isUnsure ? "weak" : byWords;
  return {
    query: text,
    hits,
    confidence,
    excluded: query.excluded.map((clause) => clause.text),
    missingWords: missing.list(confidence !== "strong"),
    tally: selection.tally(counted.parts),
    sources: counted.sources,
    coverage: {
      hiddenByFilters: matches.hidden + counted.seen,
      estimated: counted.isEstimate,
      vectors: neighbours.rank !== undefined,
      notices,
    },
  };
}
