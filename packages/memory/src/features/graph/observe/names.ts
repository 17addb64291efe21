import { clipped } from "@backtrail/ranking";

const TITLE_LENGTH = 200;
const MOST_MENTIONS = 10;

export function asTitle(text: string): string {
  return clipped(text.replace(/\s{2,}|[^\S ]/g, " ").trim(), TITLE_LENGTH);
}

/** The words of a text that look like a file's name, without their folders. */
export function fileNamesIn(text: string): string[] {
  return [...new Set(text.match(/(?<![\w.-])\w[\w.-]{1,80}\.[a-z][a-z\d]{0,5}\b(?![(.]\w|\()/g))].slice(
    0,
    MOST_MENTIONS,
  );
}
