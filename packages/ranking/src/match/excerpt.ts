import type { Span } from "./literal.js";

const DOTS = "...";
/** How far a cut moves to reach a space, before it gives up and splits a word. */
const LONGEST_WORD = 30;

/** The text around a span on one line, at most `maxLength` long with the dots that mark its cuts. */
export function excerpt(text: string, span: Span, maxLength: number): string {
  const core = collapse(text.slice(span.start, Math.min(span.end, span.start + 4 * maxLength)));
  const from = Math.max(0, span.start - 4 * maxLength);
  const to = Math.min(text.length, span.end + 4 * maxLength);
  const before = collapse(text.slice(from, span.start)).trimStart();
  const line = (before + core + collapse(text.slice(span.end, to))).trimEnd();
  if (from === 0 && to === text.length && line.length <= maxLength) return line.toWellFormed();
  if (maxLength <= 2 * DOTS.length) return wholeCharacters(core || line, 0, maxLength);

  const room = maxLength - 2 * DOTS.length;
  // What follows a match usually says more than what leads to it.
  const lead = Math.max(0, Math.floor((room - core.length) / 3));
  let start = Math.max(0, Math.min(before.length - lead, line.length - room));
  if (start > 0 || from > 0) {
    const space = line.indexOf(" ", start - 1);
    if (space >= 0 && space < before.length && space - start < LONGEST_WORD) start = space + 1;
  }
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

function collapse(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ");
}

function wholeCharacters(line: string, start: number, end: number): string {
  return line
    .slice(start, end)
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")
    .toWellFormed();
}
