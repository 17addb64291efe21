import damerauLevenshtein from "damerau-levenshtein";
import { fold } from "./text/characters.js";

/**
 * The terms that a word may be a misspelling of: nearest first, and of those the most frequent first.
 * An edit adds, drops or changes a letter, or swaps two neighbours. A word of up to six letters is allowed
 * one edit, and a longer one two. The word itself is never offered.
 *
 * @param vocabulary - Folded terms, as `tokenize` gives them, each with how often it occurs.
 * @example
 * closeSpellings("retyr", [["retry", 9], ["entry", 4]]); // ["retry"]
 */
export function closeSpellings(
  word: string,
  vocabulary: Iterable<readonly [term: string, count: number]>,
  limit = 3,
): string[] {
  const typed = fold(word);
  const allowed = typed.length > 6 ? 2 : 1;
  const close: { term: string; count: number; edits: number }[] = [];
  for (const [term, count] of vocabulary) {
    // Nearly every term fails one of these cheap tests, and needs no table of edits.
    if (term === typed || Math.abs(term.length - typed.length) > allowed) continue;
    let strangers = 0;
    for (let at = 0; at < term.length && strangers <= allowed; at++)
      if (!typed.includes(term.charAt(at))) strangers++;
    const edits = strangers > allowed ? Infinity : editsBetween(typed, term);
    if (edits <= allowed) close.push({ term, count, edits });
  }
  close.sort((a, b) => a.edits - b.edits || b.count - a.count || (a.term < b.term ? -1 : 1));
  return close.slice(0, limit).map(({ term }) => term);
}

/** How many edits turn one word into the other. */
export function editsBetween(a: string, b: string): number {
  return damerauLevenshtein(a, b).steps;
}
