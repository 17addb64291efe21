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
    if (term === typed) continue;
    if (isWithin(typed, 0, term, 0, 1)) close.push({ term, count, edits: 1 });
    else if (allowed === 2 && isWithin(typed, 0, term, 0, 2)) close.push({ term, count, edits: 2 });
  }
  close.sort((a, b) => a.edits - b.edits || b.count - a.count || (a.term < b.term ? -1 : 1));
  return close.slice(0, limit).map(({ term }) => term);
}

/** With so few edits, trying each at the first difference is faster than filling a table. */
function isWithin(a: string, fromA: number, b: string, fromB: number, edits: number): boolean {
  if (Math.abs(a.length - fromA - (b.length - fromB)) > edits) return false;
  let i = fromA;
  let j = fromB;
  for (; i < a.length && j < b.length && a[i] === b[j]; i++) j++;
  if (i === a.length || j === b.length) return true;
  if (edits === 0) return false;
  return (
    isWithin(a, i + 1, b, j + 1, edits - 1) ||
    isWithin(a, i + 1, b, j, edits - 1) ||
    isWithin(a, i, b, j + 1, edits - 1) ||
    (a[i] === b[j + 1] && a[i + 1] === b[j] && isWithin(a, i + 2, b, j + 2, edits - 1))
  );
}
