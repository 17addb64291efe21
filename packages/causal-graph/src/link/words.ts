import { keywordsOf } from "@backtrail/ranking";

/** Tells whether a stem is among a text's keywords. Most are not even among its letters, which is quicker to see. */
export function keywordTest(text: string): (stem: string) => boolean {
  const letters = text.toLowerCase();
  let keywords: Map<string, string> | undefined;
  return (stem) => {
    // A stem's end may differ from the word's, as in "retri" of "retry".
    if (!letters.includes(stem.slice(0, -2))) return false;
    keywords ??= keywordsOf(text);
    return keywords.has(stem);
  };
}

/** The words of `a` that `b` has too. */
export function sharedWords(a: ReadonlyMap<string, string>, b: ReadonlyMap<string, string>): string[] {
  const shared: string[] = [];
  for (const [stem, word] of a) if (b.has(stem)) shared.push(word);
  return shared;
}

const LONGEST_QUOTE = 240;

/** A sentence, shortened around the place `at` if it is long. */
export function quote(sentence: string, at = 0): string {
  const from = Math.max(0, Math.min(at - 80, sentence.length - LONGEST_QUOTE));
  const end = from + LONGEST_QUOTE;
  const kept = sentence.slice(from, end).trim().toWellFormed();
  return `${from > 0 ? "..." : ""}${kept}${end < sentence.length ? "..." : ""}`;
}
