import { type Clause, shorterStems } from "./query/parse.js";
import { closeSpellings, editsBetween } from "./spelling.js";
import { cut } from "./text/plain.js";
import { stemOf, tokenize } from "./text/tokenize.js";

/** What an index that holds only stems can tell of its words. */
export interface Lexicon {
  /** The size of the indexed text. */
  bytes: number;
  /** The stems that start with `prefix` and whose length in bytes fits, each with a measure of its frequency. */
  stems(prefix: string, fits: (byteLength: number) => boolean): ReadonlyMap<string, number>;
  /** Up to `count` texts that hold a stem. Each is taken only when it is needed. */
  examples(stem: string, count: number): Iterable<string>;
}

/** Finding the words behind a stem takes reading a text. */
const MOST_STEMS_READ = 3;
const MOST_TEXTS_READ = 5;
/** For the closest stem, whose first texts may hold only other forms of the word, and for the others. */
const TEXTS_COMPARED = { most: 12, fewest: 2 };
const MOST_STEMS_COMPLETED = 8;
const MOST_COMPLETIONS = 6;
const LONGEST_STEM = 30;
/** The more text there is, the more words share a start, so the more first letters are taken to be right. */
const MOST_BYTES_FOR_LETTERS = [20e6, 1e9];

/** The starts of the words to compare: as typed, with two letters swapped, and with one left out. */
function startsOf(word: string, bytes: number): string[] {
  const [a = "", b = "", c = "", d = ""] = word;
  const letters = MOST_BYTES_FOR_LETTERS.filter((most) => bytes >= most).length + 1;
  if (letters < 3) return [letters === 1 ? a : a + b, b + a];
  return [a + b + c, b + a + c, a + c + b, a + b + d, a + c + d];
}

/** The words of a lexicon that a one-word clause may be a misspelling of. */
export function suggestSpellings(clause: Clause, lexicon: Lexicon): string[] {
  const [token] = clause.tokens;
  if (!token || clause.tokens.length > 1 || clause.type === "prefix" || token.style === "unspaced") return [];
  const word = token.parts.join("");
  if (word.length < 4 || word.length > 35 || /[^\p{L}\p{N}\p{M}]/u.test(word)) return [];
  const starts = startsOf(word, lexicon.bytes);
  const size = new TextEncoder().encode(word).length;
  const fits = (bytes: number) => bytes >= Math.max(size - 7, 3) && bytes <= size + 2;
  // Each edit brings in at most one other letter, and testing that is far cheaper than counting edits.
  const isAlike = new RegExp(`^[${word}]*(?:[^${word}][${word}]*){0,2}$`, "u");
  const vocabulary = new Map<string, number>();
  for (const start of new Set(starts)) {
    lexicon.stems(start, fits).forEach((count, term) => {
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
  const stems: string[] = [];
  for (const stem of stemsNear(forms, vocabulary)) {
    if (stems.includes(stem)) continue;
    const texts = lexicon.examples(stem, stems.length === 0 ? TEXTS_COMPARED.most : TEXTS_COMPARED.fewest);
    const close = closeFormsIn(texts, stem, word);
    if (close.length > 0) return close;
    if (stems.push(stem) === MOST_STEMS_READ) break;
  }
  // Those texts had other forms of the word, so the typed ending is put on the stem.
  const mended = stems.flatMap((stem) => {
    const candidate = stem + word.slice(stem.length);
    return candidate !== stem && stemOf(candidate) === stem ? [[candidate, 1] as const] : [];
  });
  return closeSpellings(word, mended, 1);
}

/** Counting edits is slow and the first stem is mostly right, so each is looked for only when it is needed. */
function* stemsNear(forms: readonly string[], vocabulary: ReadonlyMap<string, number>): Generator<string> {
  for (const form of new Set(forms)) {
    if (vocabulary.has(form)) yield form;
    yield* closeSpellings(form, vocabulary, 2);
  }
}

/** The forms of a stem that are close to a word, as written. It reads on until one is a single edit away. */
function closeFormsIn(texts: Iterable<string>, stem: string, word: string): string[] {
  const written = new Map<string, string>();
  const counts = new Map<string, number>();
  let close: string[] = [];
  let read = 0;
  for (const text of texts) {
    for (const [folded, form] of wordsBehind(text, stem)) {
      written.set(folded, form);
      counts.set(folded, (counts.get(folded) ?? 0) + 1);
    }
    close = closeSpellings(word, counts);
    if (++read >= TEXTS_COMPARED.fewest && close[0] && editsBetween(word, close[0]) === 1) break;
  }
  return close.map((folded) => written.get(folded) ?? folded);
}

/** The most frequent words of a lexicon that start with what has been typed. */
export function completeWord(start: string, lexicon: Lexicon): string[] {
  const typed = start.trim().toLowerCase();
  if (!/^[\p{L}\p{N}]{2,30}$/u.test(typed)) return [];
  const longer = [...lexicon.stems(typed, (bytes) => bytes <= LONGEST_STEM)]
    .sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1))
    .slice(0, MOST_STEMS_COMPLETED)
    .map(([stem]) => stem);
  // What is typed may already reach beyond its word's stem, as "migrati" does.
  const words = [...longer, ...shorterStems(typed)].flatMap((stem) => {
    const written = [...lexicon.examples(stem, 1)].flatMap((text) => wordsBehind(text, stem));
    return written.find(([folded]) => folded !== typed && folded.startsWith(typed))?.[1] ?? [];
  });
  return [...new Set(words)].slice(0, MOST_COMPLETIONS);
}

/** A plain word if the lexicon's texts show it, else another inflection of it that they do show. */
export function knownInflection(word: string, lexicon: Lexicon): string | undefined {
  const [token] = tokenize(word);
  const [typed, stem] = [token?.parts[0], token?.terms[0]];
  if (!typed || !stem) return undefined;
  let inflection: string | undefined;
  for (const text of lexicon.examples(stem, MOST_TEXTS_READ)) {
    const written = wordsBehind(text, stem).map(([folded]) => folded);
    if (written.includes(typed)) return word;
    inflection ??= written[0];
  }
  return inflection;
}

/** The words with this stem in a text that holds it: folded, and as written. */
function wordsBehind(text: string, stem: string): [string, string][] {
  const from = Math.max(text.toLowerCase().indexOf(stem.slice(0, 4)) - 40, 0);
  const window = cut(text.slice(from), 4000);
  return tokenize(window).flatMap(({ parts, terms, start, end }): [string, string][] => [
    ...parts.flatMap((part, i): [string, string][] => (terms[i] === stem ? [[part, part]] : [])),
    ...(parts.length > 1 && stemOf(parts.join("")) === stem
      ? [[parts.join(""), window.slice(start, end)] as [string, string]]
      : []),
  ]);
}
