import type { Hit, SearchResult, SessionHits, SessionInfo, Suggestions } from "@backtrail/memory";
import {
  countFacet,
  createTextIndex,
  matchingWords,
  parseQuery,
  type TextHit,
  timeFacet,
} from "@backtrail/ranking";
import type { ParametersOf } from "../api/routes";
import { isAmong, isDuring } from "./filters";
import type { DemoHistory, DemoPassage } from "./history";

type Document = DemoPassage & { session: SessionInfo };
type Found = Pick<TextHit<Document>, "document" | "score" | "snippet" | "matchCount">;
type Asked = ParametersOf<"search">;

const MOST_SUGGESTIONS = 6;

function isWanted({ session, ...passage }: Document, asked: Asked): boolean {
  return (
    isAmong(session.project, asked.project) &&
    isAmong(session.provider, asked.provider) &&
    isAmong(passage.kind, asked.kind) &&
    isAmong(passage.eventType, asked.type) &&
    isAmong(passage.intent, asked.intent) &&
    isAmong(passage.shape, asked.shape) &&
    isAmong("keyword", asked.source) &&
    isDuring(passage.timestamp, passage.timestamp, asked) &&
    (!asked.session || asked.session === session.sessionId)
  );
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

  const scan = (wanted: string): Found[] =>
    documents
      .filter(({ text }) => text.toLowerCase().includes(wanted.toLowerCase()))
      .map((document) => ({ document, score: 1, snippet: wanted, matchCount: 1 }));

  function search(asked: Asked): SearchResult {
    const all: Found[] = asked.exact ? scan(asked.q) : index.search(asked.q, { limit: documents.length });
    const found = all.filter(({ document }) => isWanted(document, asked));
    if (asked.sort === "recent")
      found.sort((a, b) => (b.document.timestamp ?? "").localeCompare(a.document.timestamp ?? ""));
    const results = grouped(found, asked);
    const { clauses, excluded } = parseQuery(asked.q);
    const typed = clauses.map(({ text, type }) => ({
      word: text,
      query: type === "prefix" ? `${text}*` : text,
    }));
    const held = typed.filter(
      ({ query }) => matchingWords(query, found[0]?.document.text ?? "").length > 0,
    ).length;
    const facet = (pick: (document: Document) => string | undefined) =>
      countFacet(found.map(({ document }) => pick(document)));
    return {
      marker,
      query: asked.q,
      confidence: held > 0 && held * 3 >= typed.length * 2 ? "strong" : held > 0 ? "weak" : "none",
      totalHits: found.length,
      returnedHits: results.flatMap(({ hits }) => hits).length,
      nextOffset: null,
      sessionsSearched: sessions.length,
      excluded: excluded.map(({ text }) => text),
      missingWords: typed
        .filter(({ query }) => index.search(query, { limit: 1 }).length === 0)
        .map(({ word }) => ({ word, suggestions: [] })),
      results,
      facets: {
        projects: facet(({ session }) => session.project),
        providers: facet(({ session }) => session.provider),
        kinds: facet(({ kind }) => kind),
        types: facet(({ eventType }) => eventType),
        intents: facet(({ intent }) => intent),
        shapes: facet(({ shape }) => shape),
        sources: facet(() => "keyword"),
        time: timeFacet(found.map(({ document }) => Date.parse(document.timestamp ?? ""))),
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
