import {
  type Clause,
  isVague,
  type Lexicon,
  parseBoundedQuery,
  parseQuery,
  type Query,
  suggestSpellings,
  synonymsOf,
} from "@backtrail/ranking";
import type { Selection } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import { Candidate } from "./candidate.js";
import type { SearchResult } from "./schemas.js";

const MOST_CORRECTED = 3;

/** The words of a query that occur nowhere, and their close spellings, which take a few milliseconds a word to find. */
export class MissingWords {
  /** The query with its misspellings mended. Undefined if it has none. */
  readonly respelled: Query | undefined;
  readonly #view: View;
  readonly #missing: readonly Clause[];
  readonly #suggestions = new Map<Clause, string[]>();
  readonly #mended = new Map<Clause, Clause>();

  constructor(view: View, query: Query, missing: readonly Clause[]) {
    this.#view = view;
    this.#missing = missing;
    for (const clause of missing.filter((each) => mayRespell(query, each))) {
      const slip = this.#suggest(clause).find((word) => isSlip(clause.text, word));
      const [meant] = slip ? parseQuery(slip).clauses : [];
      if (meant) this.#mended.set(clause, meant);
    }
    const clauses = query.clauses.map((clause) => this.#mended.get(clause) ?? clause);
    this.respelled = this.#mended.size > 0 ? { ...query, clauses } : undefined;
  }

  /** @param suggests - Whether to name close spellings. */
  list(suggests: boolean): SearchResult["missingWords"] {
    return this.#missing.map((clause) => {
      const searched = this.#mended.get(clause)?.text;
      return {
        word: clause.text,
        suggestions: suggests ? this.#suggest(clause) : [],
        ...(searched && { searched }),
      };
    });
  }

  #suggest(clause: Clause): string[] {
    if (this.#missing.indexOf(clause) >= MOST_CORRECTED) return [];
    const found = this.#suggestions.get(clause) ?? suggestSpellings(clause, lexiconOf(this.#view));
    this.#suggestions.set(clause, found);
    return found;
  }
}

/**
 * Of a lone word, a name with digits or a phrase, "nowhere" is the answer. A short word is one letter from many others,
 * a word with synonyms is spelt right, and rewordings mend a typo by themselves.
 */
function mayRespell(query: Query, clause: Clause): boolean {
  const isPlain = clause.type === "word" && /^\p{L}{5,}$/u.test(clause.text);
  return (
    isPlain &&
    query.clauses.length > 1 &&
    !query.wordings &&
    !isVague(clause) &&
    synonymsOf(clause).length === 0
  );
}

/** "rabbit" is a fair suggestion for "rabbitmq", but another word. */
function isSlip(typed: string, word: string): boolean {
  return /^\p{L}+$/u.test(word) && Math.abs(word.length - typed.length) <= 1;
}

/** The query with a star after its last word, if that occurs only as the start of others. */
export function withLastWordOpen(selection: Selection, query: string): string {
  const [word, start] = [query, `${query}*`].map((text) => parseBoundedQuery(text).query.clauses.at(-1));
  const isOpen = word && start?.type === "prefix" && word.type !== "prefix" && query.endsWith(word.text);
  return isOpen && !selection.occurs(word) && selection.occurs(start) ? `${query}*` : query;
}

/** The words of all history. The index holds their stems, and the archive how they were written. */
export function lexiconOf(view: View): Lexicon {
  const everything = view.snapshot.select({});
  return {
    bytes: everything.bytes,
    stems: (prefix, fits) => view.snapshot.vocabulary(prefix, fits),
    *examples(stem, count) {
      for (const traits of everything.examples(stem, count))
        yield new Candidate(view, { ...traits, score: 0, explain: {}, source: "keyword" }).text;
    },
  };
}
