import { matchesCase } from "../match/literal.js";
import { createLocator } from "../match/locate.js";
import { makeSnippet, type Snippet, type SnippetOptions } from "../match/snippet.js";
import { fallbackWordsOf, joinedPairOf, lastSegmentOf, splitsOf } from "../query/alternatives.js";
import { type Clause, parseQuery, type Query } from "../query/parse.js";
import { bestOf, createPostings, type Scores } from "./postings.js";

/** Anything with an id and a text. Its other fields come back with its hits. */
export interface TextDocument {
  /** Names it. */
  id: string;
  /** What is searched. */
  text: string;
}

/** A document that matches a query. */
export interface TextHit<T extends TextDocument> extends Snippet {
  /** The document, as it was added. */
  document: T;
  /** BM25, up to doubled for the form that was typed. It compares the hits of one search, and no more. */
  score: number;
}

/** Options of {@link TextIndex.search}. */
export interface TextSearchOptions<T extends TextDocument> extends SnippetOptions {
  /** Default: 10. */
  limit?: number;
  /** Keeps only documents that hold the query in the case that was typed. */
  caseSensitive?: boolean;
  /** Keeps only documents that it accepts. It applies before the limit does. */
  filter?: (document: T) => boolean;
}

/** Documents in memory, searched with Backtrail's query language. */
export interface TextIndex<T extends TextDocument> {
  /** How many documents it holds. */
  readonly size: number;
  /** Adds a document, replacing one with the same id. */
  add(document: T): void;
  /** Removes a document, and says whether it was there. */
  remove(id: string): boolean;
  /** The best matches first. Any string is a valid query. */
  search(query: string, options?: TextSearchOptions<T>): TextHit<T>[];
  /** For each clause of a query, the ids of the documents that match it. Scores cannot tell how much of a query is held. */
  holders(query: string): Set<string>[];
}

/** The weight of a match by a path's last segment, or by one word written as two. */
const LOOSER_FORM = 0.5;
/** Beyond this many documents, the typed form is not looked for unless the limit asks for them. */
const MOST_RERANKED = 1000;

/**
 * Makes a BM25 index on MiniSearch for documents that fit in memory.
 *
 * @example
 * const index = createTextIndex([{ id: "a", text: "AuthProvider retries twice" }]);
 * index.search("auth_provider")[0].document.id; // "a"
 */
export function createTextIndex<T extends TextDocument = TextDocument>(
  documents: Iterable<T> = [],
): TextIndex<T> {
  const postings = createPostings();
  // The text is kept apart because the caller may change the document, and removal needs what was indexed.
  const entries = new Map<string, { document: T; text: string }>();

  function add(document: T): void {
    const { id, text } = document;
    if (typeof id !== "string" || typeof text !== "string")
      throw new TypeError(
        `createTextIndex: a document needs a string id and text, but got ${typeof id} and ${typeof text}`,
      );
    remove(id);
    postings.add(id, text);
    entries.set(id, { document, text });
  }

  function remove(id: string): boolean {
    const entry = entries.get(id);
    if (entry) postings.remove(id, entry.text);
    return entries.delete(id);
  }

  /** MiniSearch keeps no positions, so the order of terms is checked in the text. */
  function matching(clause: Clause): Scores {
    const scores = postings.candidates(clause);
    if (clause.tokens.length === 1 && clause.tokens[0]?.parts.length === 1) return scores;
    return new Map(
      [...scores].filter(([id]) => createLocator(entries.get(id)?.text ?? "")(clause, 1).length > 0),
    );
  }

  function matchingLoosely(clause: Clause, next: Clause | undefined): Scores {
    const looser = [...lastSegmentOf(clause), ...splitsOf(clause)].flatMap((form) => [...matching(form)]);
    const scores = bestOf([
      ...matching(clause),
      ...looser.map(([id, score]) => [id, score * LOOSER_FORM] as const),
    ]);
    for (const joined of joinedPairOf(clause, next))
      for (const [id, score] of matching(joined)) if (!scores.has(id)) scores.set(id, score);
    return scores.size > 0 ? scores : sumOf(fallbackWordsOf(clause).map(matching));
  }

  function ranked({ clauses, excluded }: Query): [id: string, score: number][] {
    const byClause = clauses.map((clause, i) => matchingLoosely(clause, clauses[i + 1]));
    const required = byClause.filter((_, i) => clauses[i]?.type === "phrase");
    const forbidden = sumOf(excluded.map(matching));
    return [...sumOf(byClause)]
      .filter(([id]) => !forbidden.has(id) && required.every((scores) => scores.has(id)))
      .sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1));
  }

  function search(typed: string, options: TextSearchOptions<T> = {}): TextHit<T>[] {
    const { limit = 10, caseSensitive = false, filter } = options;
    const query = parseQuery(typed);
    const hits: TextHit<T>[] = [];
    for (const [id, base] of ranked(query)) {
      // The typed form at most doubles a score, so the rest cannot catch up.
      if (
        hits.length >= limit &&
        (hits.length >= MOST_RERANKED || 2 * base <= (hits[limit - 1]?.score ?? Infinity))
      )
        break;
      const entry = entries.get(id);
      if (!entry || (filter && !filter(entry.document))) continue;
      if (caseSensitive && !matchesCase(entry.text, query)) continue;
      const snippet = makeSnippet(entry.text, query, options);
      const score = base * (1 + snippet.exact ** 4);
      hits.splice(hits.findLastIndex((hit) => hit.score >= score) + 1, 0, {
        document: entry.document,
        score,
        ...snippet,
      });
    }
    return hits.slice(0, limit);
  }

  for (const document of documents) add(document);
  return {
    get size() {
      return entries.size;
    },
    add,
    remove,
    search,
    holders: (typed) =>
      parseQuery(typed).clauses.map((clause, i, all) => new Set(matchingLoosely(clause, all[i + 1]).keys())),
  };
}

function sumOf(lists: readonly Scores[]): Scores {
  const sums: Scores = new Map();
  for (const scores of lists) for (const [id, score] of scores) sums.set(id, score + (sums.get(id) ?? 0));
  return sums;
}
