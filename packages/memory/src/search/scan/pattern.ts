import { BacktrailError } from "@backtrail/schema";
import { headline } from "../../core/parts/text.js";
import { cluesOf } from "./clue.js";
import type { ScanSetup } from "./job.js";

const AROUND = 90;

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Checks a scan's query. Case is ignored unless asked for, as in every search. */
export function patternOf(
  query: string,
  isRegex: boolean,
  caseSensitive: boolean,
): Pick<ScanSetup, "pattern" | "clues"> {
  // A leading `.*` finds no more texts, and makes the time grow with the square of a line's length.
  const source = isRegex ? query.replace(/^\.\*\??(?=[^|*+?{])/, "") : escaped(query);
  const flags = caseSensitive ? "gm" : "gim";
  let expression: RegExp;
  try {
    // Unicode mode refuses harmless escapes such as `\-`, so it is used only where it is needed.
    expression = new RegExp(source, isRegex && /\\[pP]\{|\\u\{/.test(source) ? `${flags}u` : flags);
  } catch (cause) {
    throw new BacktrailError(
      "invalid_argument",
      (named) => `${(cause as Error).message}. Mend it, or use ${named("exact")} to find the text as it is.`,
      { cause },
    );
  }
  if (query === "") throw new BacktrailError("invalid_argument", "A scan needs a query that is not empty.");
  return { pattern: { source: expression.source, flags: expression.flags }, clues: cluesOf(source) };
}

/** The first match in a text, with what surrounds it, and how many there are. Null when there is none. */
export function findIn(
  text: string,
  pattern: RegExp,
): { snippet: string; context: string; matchCount: number } | null {
  pattern.lastIndex = 0;
  let first: RegExpExecArray | undefined;
  let matchCount = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[0] === "") pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
    else {
      first ??= match;
      matchCount++;
    }
  }
  if (!first) return null;
  const end = first.index + Math.min(first[0].length, AROUND * 2);
  const slice = (reach: number) =>
    headline(
      text
        .slice(Math.max(first.index - reach, 0), end + reach)
        .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, ""),
      400,
    );
  const snippet = `${first.index > AROUND ? "..." : ""}${slice(AROUND)}${end + AROUND < text.length ? "..." : ""}`;
  const line =
    text.slice(text.lastIndexOf("\n", first.index) + 1, first.index).slice(-16) +
    text.slice(first.index, end + 16).replace(/\n.*/s, "");
  return { snippet, context: headline(line, 240), matchCount };
}
