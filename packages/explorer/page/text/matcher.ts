import { matchingWords } from "@backtrail/ranking";

/** Finds what to highlight in a text, in order and without overlaps. */
export type Matcher = (text: string) => { start: number; end: number }[];

/** A query's words, by stem and prefix as a search reads them. */
export const byWords =
  (query: string): Matcher =>
  (text) =>
    matchingWords(query, text);

/** The text as typed, in any case and with any spacing. */
export function byLetters(wanted: string): Matcher {
  const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "gi");
  return (text) =>
    [...text.matchAll(pattern)].map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
}
