import { clipped } from "@backtrail/ranking";

const TITLE_LENGTH = 200;

/** A text on one line, and short enough for a title. */
export function asTitle(text: string): string {
  return clipped(text.replace(/\s{2,}|[^\S ]/g, " ").trim(), TITLE_LENGTH);
}
