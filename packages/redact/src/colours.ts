import type { Span } from "./span.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
const COLOUR = /\x1b\[[0-?]{0,64}[mK]/g;

/** Searches text as a terminal shows it. `grep --color` puts its codes in the middle of a name or a secret. */
export function throughColours(text: string, find: (text: string) => Span[]): Span[] {
  if (!text.includes("\x1b")) return find(text);
  const spans = find(text.replace(COLOUR, ""));
  if (spans.length === 0) return spans;

  // Where each shown character stands in `text`.
  const places = new Uint32Array(text.length);
  let [shown, at] = [0, 0];
  for (const code of text.matchAll(COLOUR)) {
    while (at < code.index) places[shown++] = at++;
    at += code[0].length;
  }
  while (at < text.length) places[shown++] = at++;
  return spans.map((span) => ({
    ...span,
    start: places[span.start] ?? 0,
    end: (places[span.end - 1] ?? 0) + 1,
  }));
}
