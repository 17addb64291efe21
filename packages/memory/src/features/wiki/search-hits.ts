import { makeSnippet, matchesCase, parseQuery } from "@backtrail/ranking";
import { formatWikiRef, parseRef } from "@backtrail/schema";
import { type Page, type Passage, pageTitle, queryPages } from "@backtrail/wiki/read";
import type { View, Workspace } from "../../core/workspace.js";
import { filterFor, type Request } from "../../search/request.js";
import type { Hit, SearchResult, SessionHits } from "../../search/schemas.js";
import { citedPart } from "./cited-part.js";
import { wikiToRead } from "./open.js";

/** Beside history, a passage must hold this much of the query, and there is one for every so many hits. */
const LEAST_MATCH = 2 / 3;
const HITS_PER_PASSAGE = 5;
/** A passage that holds the whole query scores this share of the best hit, or of any hit that it cites. */
const DISCOUNT = 0.9;

/** Adds the best passages of the wiki, one from each page, to the reply of a search. */
export async function withWikiHits(
  workspace: Workspace,
  request: Request,
  found: SearchResult,
): Promise<SearchResult> {
  const { filter, options, limit, sessionLimit, rank, mode } = request;
  const isAlone = filter.kinds?.every((kind) => kind === "wiki") ?? false;
  const isWanted =
    filter.kinds?.includes("wiki") ??
    !(options.fresh || options.source || rank.sort === "recent" || mode === "semantic");
  const room = isAlone ? limit : Math.floor(limit / HITS_PER_PASSAGE);
  if (!isWanted || room === 0) return found;
  let pages: Page[];
  try {
    pages = (await wikiToRead(workspace)).pages();
  } catch (error) {
    if (isAlone) throw error;
    const notices = [...found.coverage.notices, `The wiki was not searched: ${(error as Error).message}`];
    return { ...found, coverage: { ...found.coverage, notices } };
  }
  const query = parseQuery(request.query.slice(0, 4000));
  const passages = workspace.read((view) => {
    const passes = filterOf(view, request);
    const taken = new Set<string>();
    return queryPages(pages, request.query, {
      limit: room,
      threshold: isAlone ? 0.25 : LEAST_MATCH,
      floor: isAlone ? 0 : LEAST_MATCH,
      filter: (passage) =>
        (isAlone || !taken.has(passage.page)) &&
        (!options.caseSensitive || matchesCase(passage.text, query)) &&
        passes(passage) &&
        Boolean(taken.add(passage.page)),
    }).passages;
  });

  let results = found.results;
  let added = 0;
  const best = results[0]?.score ?? 1;
  const cited = new Set(passages.flatMap(({ refs }) => refs.map(turnOf)));
  for (const passage of passages) {
    const hits = results.flatMap((result) => result.hits);
    const own = hits.filter(({ ref }) => passage.refs.some((each) => turnOf(each) === turnOf(ref)));
    const score = Number(
      (DISCOUNT * Math.min(best * passage.match, ...own.map((hit) => hit.score))).toPrecision(6),
    );
    const hit = hitOf(passage, makeSnippet(passage.text, query), score, options.explain ?? false);
    const home = results.find(
      ({ hits: [first] }) => first?.kind === "wiki" && first.location === hit.location,
    );
    if ((home?.hits.length ?? 0) >= request.hitsPerSession || (!home && results.length >= sessionLimit))
      continue;
    if (hits.length >= limit) {
      // Only the weakest hit of history makes room, and never one that a passage cites.
      const [weakest] = hits
        .filter(({ kind, ref }) => kind !== "wiki" && !cited.has(turnOf(ref)))
        .sort((a, b) => a.score - b.score);
      if (!weakest || weakest.score >= score) continue;
      results = results.map((each) => ({ ...each, hits: each.hits.filter((other) => other !== weakest) }));
    }
    results = home
      ? results.map((each) => (each.hits[0] === home.hits[0] ? { ...each, hits: [...each.hits, hit] } : each))
      : [...results, resultOf(pages, passage, hit)];
    results = results.filter((each) => each.hits.length > 0).sort((a, b) => b.score - a.score);
    added++;
  }
  if (added === 0) return found;
  const isStrong = passages.some(({ match }) => match >= LEAST_MATCH);
  return {
    ...found,
    confidence: isStrong ? "strong" : found.confidence === "none" ? "weak" : found.confidence,
    totalHits: found.totalHits + added,
    returnedHits: results.flatMap(({ hits }) => hits).length,
    missingWords: found.missingWords.filter(
      ({ word }) => !passages.some(({ text }) => makeSnippet(text, parseQuery(word)).matchCount > 0),
    ),
    results,
    facets: { ...found.facets, kinds: [...found.facets.kinds, { name: "wiki", count: added }] },
  };
}

/** A passage passes the filters when something that it cites does. */
function filterOf(view: View, request: Request): (passage: Passage) => boolean {
  const { kinds, inView, ...filter } = filterFor(view, request);
  if (Object.values(filter).every((value) => value === undefined)) return () => true;
  const selection = view.snapshot.select(filter);
  const { since = -Infinity, before = Infinity, excludeSessionIds, ...others } = filter;
  const isByTime = Object.values(others).every((value) => value === undefined);
  const partOf = (text: string) => {
    const ref = parseRef(text);
    return ref?.type === "event"
      ? view.snapshot.turns.partOfEvent(ref.eventId)
      : ref && citedPart(view, text)?.record.id;
  };
  return ({ refs, date }) => {
    const parts = refs.flatMap((ref) => partOf(ref) ?? []);
    if (parts.length > 0) return parts.some((part) => selection.accepts(part));
    // A note has only a day.
    const day = Date.parse(date ?? "");
    return isByTime && (since === -Infinity || day >= since) && (before === Infinity || day < before);
  };
}

function turnOf(text: string): string {
  const ref = parseRef(text);
  return ref?.type === "session" ? `${ref.sessionId} ${ref.location?.agentId} ${ref.location?.turn}` : text;
}

function hitOf(
  { page, line, date }: Passage,
  found: { snippet: string; matchCount: number },
  score: number,
  explains: boolean,
): Hit {
  const ref = formatWikiRef({ page, line });
  return {
    ref,
    shortRef: ref,
    location: `wiki/${page}`,
    kind: "wiki",
    snippet: found.snippet,
    matchCount: found.matchCount,
    timestamp: date && `${date}T12:00:00.000Z`,
    abandoned: false,
    score,
    source: "keyword",
    ...(explains && { explain: { wiki: score } }),
  };
}

function resultOf(pages: readonly Page[], { page }: Passage, hit: Hit): SessionHits {
  const title = pageTitle(pages.find((each) => each.page === page) ?? { page, markdown: "" });
  return {
    sessionId: null,
    provider: "",
    title,
    project: "",
    projectId: "",
    cwd: "",
    score: hit.score,
    hits: [hit],
  };
}
