import { type Clause, closeSpellings, cut, stemOf, tokenize } from "@backtrail/ranking";
import type { PartTraits } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import { Candidate } from "./candidate.js";
import type { SearchResult } from "./schemas.js";

const MOST_CORRECTED = 3;
/** Finding the words behind a stem takes a read of the archive. */
const MOST_STEMS_READ = 3;
/** The larger a history, the more words share a start, so the more first letters are taken to be right. */
const MOST_BYTES_FOR_LETTERS = [20e6, 1e9];

/** @param suggests - Whether to look for close spellings, which takes a few milliseconds a word. */
export function missingWordsOf(
  view: View,
  missing: readonly Clause[],
  suggests: boolean,
): SearchResult["missingWords"] {
  return missing.map((clause, position) => ({
    word: clause.text,
    suggestions: suggests && position < MOST_CORRECTED ? suggestionsFor(view, clause) : [],
  }));
}

/** The starts of the words to compare: as typed, with two letters swapped, and with one left out. */
function startsOf(word: string, historyBytes: number): string[] {
  const [a = "", b = "", c = "", d = ""] = word;
  const letters = MOST_BYTES_FOR_LETTERS.filter((most) => historyBytes >= most).length + 1;
  if (letters < 3) return [letters === 1 ? a : a + b, b + a];
  return [a + b + c, b + a + c, a + c + b, a + b + d, a + c + d];
}

function suggestionsFor(view: View, clause: Clause): string[] {
  const [token] = clause.tokens;
  if (!token || clause.tokens.length > 1 || clause.type === "prefix" || token.style === "unspaced") return [];
  const word = token.parts.join("");
  if (word.length < 4 || word.length > 35 || /[^\p{L}\p{N}\p{M}]/u.test(word)) return [];
  const everything = view.snapshot.select({});
  const starts = startsOf(word, everything.bytes);
  const size = Buffer.byteLength(word);
  const fits = (bytes: number) => bytes >= Math.max(size - 7, 3) && bytes <= size + 2;
  // Each edit brings in at most one other letter, and testing that is far cheaper than counting edits.
  const isAlike = new RegExp(`^[${word}]*(?:[^${word}][${word}]*){0,2}$`, "u");
  const vocabulary = new Map<string, number>();
  for (const start of new Set(starts)) {
    view.snapshot.vocabulary(start, fits).forEach((count, term) => {
      if (isAlike.test(term)) vocabulary.set(term, count);
    });
  }

  // The index holds stems, which a typo may keep a word from reaching. So its starts are tried too,
  // and the words behind the stems are compared with what was typed.
  const forms = [
    word,
    ...(token.terms.length === 1 ? token.terms : []),
    ...[1, 2, 3, 4, 5].flatMap((less) => (word.length - less >= 5 ? word.slice(0, -less) : [])),
  ];
  const stems = [
    ...new Set(
      forms.flatMap((form) => [
        ...(vocabulary.has(form) ? [form] : []),
        ...closeSpellings(form, vocabulary, 2),
      ]),
    ),
  ].slice(0, MOST_STEMS_READ);
  for (const stem of stems) {
    for (const traits of everything.examples(stem, 2)) {
      const written = new Map(wordsBehind(view, traits, stem));
      const close = closeSpellings(
        word,
        Array.from(written.keys(), (folded) => [folded, 1] as const),
      );
      if (close.length > 0) return close.map((folded) => written.get(folded) ?? folded);
    }
  }
  // Those texts had other forms of the word, so the typed ending is put on the stem.
  const mended = stems.flatMap((stem) => {
    const candidate = stem + word.slice(stem.length);
    return candidate !== stem && stemOf(candidate) === stem ? [[candidate, 1] as const] : [];
  });
  return closeSpellings(word, mended, 1);
}

/** The words with this stem in a text that holds it: folded, and as written. */
export function wordsBehind(view: View, traits: PartTraits, stem: string): [string, string][] {
  const { text } = new Candidate(view, { ...traits, score: 0, explain: {}, source: "keyword" });
  const from = Math.max(text.toLowerCase().indexOf(stem.slice(0, 4)) - 40, 0);
  const window = cut(text.slice(from), 4000);
  return tokenize(window).flatMap(({ parts, terms, start, end }): [string, string][] => [
    ...parts.flatMap((part, i): [string, string][] => (terms[i] === stem ? [[part, part]] : [])),
    ...(parts.length > 1 && stemOf(parts.join("")) === stem
      ? [[parts.join(""), window.slice(start, end)] as [string, string]]
      : []),
  ]);
}
