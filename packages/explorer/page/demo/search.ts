import type { Hit, SearchResult, SessionHits, SessionInfo, Suggestions } from "@backtrail/memory";
import {
  closeSpellings,
  countFacet,
  createTextIndex,
  findPeriod,
  histogramOf,
  matchingWords,
  type Period,
  parseQuery,
  type TextHit,
  timeFacet,
} from "@backtrail/ranking";
import { ApiError } from "../api/request";
import type { ParametersOf } from "../api/routes";
import { isAmong, isDuring } from "./filters";
import type { DemoHistory, DemoPassage } from "./history";

type Document = DemoPassage & { session: SessionInfo };
type Found = Pick<TextHit<Document>, "document" | "score" | "snippet" | "matchCount">;
type Asked = ParametersOf<"search">;

const MOST_SUGGESTIONS = 6;

/** What lying in the period that the query names multiplies a score by. */
const PERIOD_BOOST = 2;

const passes = (isSo: boolean, choice = "include") => choice === "include" || isSo === (choice === "only");

function isWanted({ session, ...passage }: Document, asked: Asked): boolean {
  return (
    isAmong(session.project, asked.project) &&
    !asked.excludeProject?.includes(session.project) &&
    isAmong(session.provider, asked.provider) &&
    isAmong(session.state, asked.state) &&
    (asked.model?.some((name) => session.model.includes(name.toLowerCase())) ?? true) &&
    (asked.tag?.some((name) => session.tags.includes(name)) ?? true) &&
    (!asked.branch || asked.branch === session.gitBranch) &&
    passes(session.automated, asked.automated) &&
    passes(passage.agentName !== undefined, asked.subagents) &&
    isAmong(passage.kind, asked.kind) &&
    isAmong(passage.eventType, asked.type) &&
    isAmong(passage.intent, asked.intent) &&
    isAmong(passage.shape, asked.shape) &&
    isAmong("keyword", asked.source) &&
    isDuring(passage.timestamp, passage.timestamp, asked) &&
    (!asked.session || asked.session === session.sessionId)
  );
}

/** Puts first what happened in the period that a query names. */
function favouring(period: Period | null, hits: Found[]): Found[] {
  if (!period) return hits;
  return hits
    .map((hit) => {
      const time = Date.parse(hit.document.timestamp ?? "");
      return time >= period.from && time < period.to ? { ...hit, score: hit.score * PERIOD_BOOST } : hit;
    })
    .sort((a, b) => b.score - a.score);
}

/** BM25 in the browser. It lacks the index's boosts and folding, so its order can differ from the server's. */
export function createSearch({ marker, bytes, sessions, passages }: DemoHistory) {
  const byId = new Map(sessions.map((session) => [session.sessionId, session]));
  const documents = passages.map((passage) => ({
    ...passage,
    session: byId.get(passage.sessionId) as SessionInfo,
  }));
  const index = createTextIndex(documents);
  const vocabulary = countFacet(
    documents.flatMap(({ text }) => text.toLowerCase().match(/\p{L}{3,}/gu) ?? []),
  );
  const frequencies = vocabulary.map(({ name, count }) => [name, count] as const);

  const scan = (wanted: string): Found[] =>
    documents
      .filter(({ text }) => text.toLowerCase().includes(wanted.toLowerCase()))
      .map((document) => ({ document, score: 1, snippet: wanted, matchCount: 1 }));

  const occurs = (query: string) => index.search(query, { limit: 1 }).length > 0;

  function search(given: Asked): SearchResult {
    const last = given.unfinished && /(?<=^|\s)\p{L}+$/u.exec(given.q)?.[0];
    const asked = last && !occurs(last) && occurs(`${last}*`) ? { ...given, q: `${given.q}*` } : given;
    if (asked.file || asked.cwd || asked.machine)
      throw new ApiError("invalid_argument", "The static demo cannot filter by file, folder or machine.");
    const period = findPeriod(asked.q);
    const words = (period && asked.q.replace(period.text, " ").trim()) || asked.q;
    const options = { limit: documents.length, caseSensitive: Boolean(asked.caseSensitive) };
    const all = asked.exact
      ? scan(asked.q)
      : favouring(period, index.search([words, ...(asked.also ?? [])].join(" "), options));
    const found = all.filter(({ document }) => isWanted(document, asked));
    if (asked.sort === "recent")
      found.sort((a, b) => (b.document.timestamp ?? "").localeCompare(a.document.timestamp ?? ""));
    const results = grouped(found, asked);
    const { clauses, excluded } = parseQuery(words);
    const typed = clauses.map(({ text, type }) => ({
      word: text,
      query: type === "prefix" ? `${text}*` : text,
    }));
    const held = typed.filter(
      ({ query }) => matchingWords(query, found[0]?.document.text ?? "").length > 0,
    ).length;
    const facet = (pick: (document: Document) => string | undefined) =>
      countFacet(found.map(({ document }) => pick(document)));
    const times = new Map<number, number>();
    for (const time of found.map(({ document }) => Date.parse(document.timestamp ?? "")))
      times.set(time, (times.get(time) ?? 0) + 1);
    const returnedHits = results.flatMap(({ hits }) => hits).length;
    return {
      marker,
      query: asked.q,
      confidence: held > 0 && held * 3 >= typed.length * 2 ? "strong" : held > 0 ? "weak" : "none",
      totalHits: found.length,
      returnedHits,
      nextOffset: returnedHits === asked.limit && returnedHits < found.length ? returnedHits : null,
      sessionsSearched: sessions.length,
      excluded: excluded.map(({ text }) => text),
      missingWords: typed
        .filter(({ query }) => !occurs(query))
        .map(({ word }) => ({ word, suggestions: closeSpellings(word, frequencies) })),
      results,
      facets: {
        projects: facet(({ session }) => session.project),
        providers: facet(({ session }) => session.provider),
        kinds: facet(({ kind }) => kind),
        types: facet(({ eventType }) => eventType),
        intents: facet(({ intent }) => intent),
        shapes: facet(({ shape }) => shape),
        sources: facet(() => "keyword"),
        time: timeFacet(times),
        histogram: histogramOf(times),
      },
      coverage: {
        sessions: sessions.length,
        bytes,
        skipped: {},
        cut: 0,
        stale: false,
        hiddenByFilters: all.length - found.length,
        estimated: false,
        vectors: false,
        notices: [],
      },
    };
  }

  function suggest({ q }: ParametersOf<"suggest">): Suggestions {
    const start = q.toLowerCase();
    const words = vocabulary
      .map(({ name }) => name)
      .filter((word) => word !== start && word.startsWith(start));
    return { marker, words: words.slice(0, MOST_SUGGESTIONS) };
  }
  return { search, suggest };
}

function grouped(found: readonly Found[], { limit = 10, hitsPerSession = Infinity }: Asked): SessionHits[] {
  const results = new Map<string, SessionHits>();
  let left = limit;
  for (const { document, score, snippet, matchCount } of found) {
    const { session, text, ...place } = document;
    const result = results.get(session.sessionId) ?? {
      ...session,
      score,
      totalHits: found.filter((each) => each.document.session === session).length,
      hits: [] as Hit[],
    };
    if (result.hits.length >= hitsPerSession) continue;
    result.hits.push({ ...place, shortRef: place.ref, score, snippet, matchCount, source: "keyword" });
    results.set(session.sessionId, result);
    if (--left === 0) break;
  }
  return [...results.values()];
}
