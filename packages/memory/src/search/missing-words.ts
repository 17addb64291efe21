import { type Clause, type Lexicon, suggestSpellings } from "@backtrail/ranking";
import type { View } from "../core/workspace.js";
import { Candidate } from "./candidate.js";
import type { SearchResult } from "./schemas.js";

const MOST_CORRECTED = 3;

/** @param suggests - Whether to look for close spellings, which takes a few milliseconds a word. */
export function missingWordsOf(
  view: View,
  missing: readonly Clause[],
  suggests: boolean,
): SearchResult["missingWords"] {
  return missing.map((clause, position) => ({
    word: clause.text,
    suggestions: suggests && position < MOST_CORRECTED ? suggestSpellings(clause, lexiconOf(view)) : [],
  }));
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
