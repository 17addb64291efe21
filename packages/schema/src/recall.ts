/** Opens Backtrail's own output, so that recalled text is never indexed a second time. */
export const RECALL_START = "[backtrail:recall]";
/** Closes what {@link RECALL_START} opened. */
export const RECALL_END = "[/backtrail:recall]";

/**
 * Removes Backtrail's own output from a text.
 *
 * Each marked span goes, and with it the next line if that holds `backtrail context` or `npm start -- context`.
 * Output that was cut still goes: a start with no end reaches to the end of the text, and an end with no start
 * reaches back to the previous span or the beginning.
 *
 * @returns The very same string when it has no marker.
 */
export function withoutRecall(text: string): string {
  if (!text.includes("backtrail:recall]")) return text;
  let kept = "";
  let from = 0;
  let start = text.indexOf(RECALL_START);
  for (;;) {
    const end = text.indexOf(RECALL_END, from);
    if (end < 0) return kept + text.slice(from, start < 0 ? text.length : start);
    if (start >= 0 && start < end) {
      kept += text.slice(from, start);
      start = text.indexOf(RECALL_START, end);
    }
    from = afterHint(text, end + RECALL_END.length, start);
  }
}

function afterHint(text: string, at: number, nextStart: number): number {
  const hint = /[ \t\r]*\n[^\n]*/y;
  hint.lastIndex = at;
  const line = hint.exec(text)?.[0] ?? "";
  const end = nextStart < 0 ? at + line.length : Math.min(at + line.length, nextStart);
  return /(?:backtrail|--) context/.test(text.slice(at, end)) ? end : at;
}
