/** Opens Backtrail's own output, so that recalled text is never indexed a second time. */
export const RECALL_START = "[backtrail:recall]";
/** Closes what {@link RECALL_START} opened. */
export const RECALL_END = "[/backtrail:recall]";

const MARKERS = /\[\/?backtrail:recall\]/g;
/** Output has its markers at the start of a line or of a JSON value, never after a word or in an assignment. */
const BEFORE_MENTION = /(?:\p{L} ["']?|= ?["']|`)$/u;

/** Turns the markers in quoted history into `(backtrail:recall)`, so that it cannot close the frame around it. */
export function defuseMarkers(text: string): string {
  return text.replace(MARKERS, (marker) => `(${marker.slice(1, -1)})`);
}

/**
 * Removes Backtrail's own output from a text.
 *
 * Each marked span goes, and with it the next line if that holds `backtrail context` or `npm start -- context`.
 * Output that was cut still goes: a start with no end reaches to the end of the text, and an end with no start
 * reaches back to the previous span or the beginning. A lone marker that a sentence or code only mentions stays.
 *
 * @returns The very same string when it has no marker.
 */
export function withoutRecall(text: string): string {
  if (!text.includes("backtrail:recall]")) return text;
  const markers = [...text.matchAll(MARKERS)].map(({ 0: marker, index: at }) => ({
    at,
    isEnd: marker === RECALL_END,
  }));
  let kept = "";
  let from = 0;
  let start: number | undefined;
  for (const [position, { at, isEnd }] of markers.entries()) {
    const next = markers[position + 1];
    const isPaired = isEnd ? start !== undefined : next?.isEnd;
    if (!isPaired && BEFORE_MENTION.test(text.slice(Math.max(at - 3, 0), at))) continue;
    if (!isEnd) start ??= at;
    else {
      kept += text.slice(from, start ?? from);
      from = afterHint(text, at + RECALL_END.length, next?.at ?? text.length);
      start = undefined;
    }
  }
  return kept + text.slice(from, start);
}

function afterHint(text: string, at: number, nextMarker: number): number {
  const hint = /[ \t\r]*\n[^\n]*/y;
  hint.lastIndex = at;
  const line = hint.exec(text)?.[0] ?? "";
  const end = Math.min(at + line.length, nextMarker);
  return /(?:backtrail|--) context/.test(text.slice(at, end)) ? end : at;
}
