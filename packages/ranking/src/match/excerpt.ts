import { isBoundary } from "../text/boundaries.js";
import type { Span } from "./literal.js";

const DOTS = "...";
/** How far a cut moves to reach a space, before it gives up and splits a word. */
const LONGEST_WORD = 30;
/** The share of the spare room that the start of a sentence may take. What follows a match usually says more. */
const SENTENCE_LEAD = 0.8;
const WORD_LEAD = 1 / 3;
const SENTENCE_START = /(?<!\b(?:e\.g|i\.e|vs|etc|\d))[.!?] |[。！？\n]/g;

/** The text around a span on one line, at most `maxLength` long with the dots that mark its cuts. It starts at a sentence or line where it can. */
export function excerpt(text: string, span: Span, maxLength: number): string {
  const core = collapse(text.slice(span.start, Math.min(span.end, span.start + 4 * maxLength)));
  const from = Math.max(0, span.start - 4 * maxLength);
  const to = Math.min(text.length, span.end + 4 * maxLength);
  const before = text
    .slice(from, span.start)
    .replace(/\s+/g, (spaces) => (spaces.includes("\n") ? "\n" : " "))
    .trimStart();
  const line = (collapse(before) + core + collapse(text.slice(span.end, to))).trimEnd();
  if (from === 0 && to === text.length && line.length <= maxLength) return line.toWellFormed();
  if (maxLength <= 2 * DOTS.length) return wholeCharacters(core || line, 0, maxLength);

  const room = maxLength - 2 * DOTS.length;
  const leading = (share: number) =>
    Math.max(
      0,
      Math.min(before.length - Math.floor(Math.max(0, room - core.length) * share), line.length - room),
    );
  const starts = [
    ...(from === 0 ? [0] : []),
    ...Array.from(before.matchAll(SENTENCE_START), (end) => end.index + end[0].length),
  ].filter((at) => at >= leading(SENTENCE_LEAD));
  // Near the text's end there is room for earlier sentences too.
  const start =
    starts.find((at) => at >= line.length - room) ??
    starts.at(-1) ??
    wordStart(line, leading(WORD_LEAD), before.length);
  let end = Math.min(line.length, start + room);
  if (end < line.length || to < text.length) {
    const space = line.lastIndexOf(" ", end);
    const keepsCore = space >= before.length + core.length || core.length > room;
    if (space > start && keepsCore && end - space < LONGEST_WORD) end = space;
  }
  const opening = start > 0 || from > 0 ? DOTS : "";
  const closing = end < line.length || to < text.length ? DOTS : "";
  return opening + wholeCharacters(line, start, end).trim() + closing;
}

/** The first start of a word from `at` on, and by `latest`. In a long run such as a path, that of one of its parts. */
function wordStart(line: string, at: number, latest: number): number {
  if (at === 0) return 0;
  const space = line.indexOf(" ", at - 1);
  if (space >= 0 && space < latest && space - at < LONGEST_WORD) return space + 1;
  const part = line.slice(at - 1, latest + 1).search(/[^\p{L}\p{N}\p{M}\p{Cs}][\p{L}\p{N}]/u);
  if (part >= 0 && part < LONGEST_WORD) return at + part;
  // A script without spaces can be cut anywhere.
  return isBoundary(line, at) ? at : latest;
}

function collapse(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ");
}

function wholeCharacters(line: string, start: number, end: number): string {
  return line
    .slice(start, end)
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")
    .toWellFormed();
}
