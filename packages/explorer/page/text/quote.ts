import { matchesIn } from "./highlights";
import type { Matcher } from "./matcher";

/** Fewer letters than this are shared by chance, unless they are a whole piece of the quote. */
const LEAST_LETTERS = 18;
/** What a summary puts between pieces that it took from different lines. */
const JOINT = / — |; | \(/;

const wordsIn = (text: string) =>
  Array.from(text.matchAll(/[\p{L}\p{M}\p{N}]+/gu), ({ 0: word, index }) => ({
    word: word.toLowerCase(),
    start: index,
    end: index + word.length,
  }));
type Words = ReturnType<typeof wordsIn>;

const lettersIn = (words: Words) => words.reduce((sum, { word }) => sum + word.length, 0);

/** The longest stretch of a text that reads as `wanted` begins. */
function longestRun(wanted: Words, text: Words): Words {
  let best: Words = [];
  for (let at = 0; at < text.length; at++) {
    let length = 0;
    while (length < wanted.length && wanted[length]?.word === text[at + length]?.word) length++;
    if (length > best.length) best = text.slice(at, at + length);
  }
  return best;
}

/** The stretches that a summary took from a text, whatever marks and case either has. */
function byQuote(quote: string): Matcher {
  const pieces = quote.split(JOINT).map(wordsIn);
  return (whole) => {
    const text = wordsIn(whole);
    const runs: { start: number; end: number }[] = [];
    for (const piece of pieces) {
      for (let at = 0; at < piece.length; at++) {
        const run = longestRun(piece.slice(at), text);
        if (lettersIn(run) < LEAST_LETTERS && run.length < Math.max(piece.length, 2)) continue;
        const [start = 0, end = 0] = [run[0]?.start, run.at(-1)?.end];
        if (runs.every((other) => end <= other.start || start >= other.end)) runs.push({ start, end });
        at += run.length - 1;
      }
    }
    return runs.sort((a, b) => a.start - b.start);
  };
}

/** Where these elements hold a quote, the longest stretch first. A plan's title comes last, since it only names the plan. */
export function quotedIn(roots: Iterable<Element>, quote: string): Range[] {
  const weightOf = (range: Range) =>
    range.startContainer.parentElement?.closest(".prose > :is(h1, h2, h3):first-child")
      ? 0
      : `${range}`.length;
  return matchesIn(roots, byQuote(quote))
    .map(({ range }) => range)
    .sort((a, b) => weightOf(b) - weightOf(a));
}
