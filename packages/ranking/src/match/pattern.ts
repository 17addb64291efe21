import { headline } from "../text/plain.js";

const AROUND = 90;

/** The regular expression that matches a text as it stands. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/**
 * The global expression that finds a text as it is, or with `regex` what it describes. Case is ignored unless asked for.
 *
 * @throws A `SyntaxError` when the regular expression is not valid.
 */
export function patternOf(query: string, { regex = false, caseSensitive = false } = {}): RegExp {
  // A leading `.*` finds no more texts, and makes the time grow with the square of a line's length.
  const source = regex ? query.replace(/^\.\*\??(?=[^|*+?{])/, "") : escaped(query);
  const flags = caseSensitive ? "gm" : "gim";
  // Unicode mode refuses harmless escapes such as `\-`, so it is used only where it is needed.
  return new RegExp(source, regex && /\\[pP]\{|\\u\{/.test(source) ? `${flags}u` : flags);
}

/** The first match in a text, with what surrounds it, and how many there are. Null when there is none. */
export function findPattern(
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

/** Escapes with their arguments, classes, counts and single characters: the pieces of a pattern. */
const PIECE =
  /\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|\d+|.)|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|./gs;

/**
 * Runs of word characters, one of which stands in every text that a valid pattern matches. Null when none is known.
 * Looking for them in the raw bytes spares parsing nearly every line. JSON may escape any other character.
 */
export function cluesOf(source: string): string[] | null {
  const clues: string[] = [];
  let [longest, run, depth] = ["", "", 0];
  for (const piece of [...(source.match(PIECE) ?? []), "|"]) {
    if (depth === 0 && /^\w$/.test(piece)) {
      run += piece;
      continue;
    }
    const certain = /^(?:[?*]$|\{\d)/.test(piece) ? run.slice(0, -1) : run;
    if (certain.length > longest.length) longest = certain;
    run = "";
    if (piece === "(") depth++;
    else if (piece === ")") depth--;
    else if (piece === "|" && depth === 0) {
      clues.push(longest);
      longest = "";
    }
  }
  return clues.includes("") ? null : clues;
}
