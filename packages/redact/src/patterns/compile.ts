import type { Span } from "../span.js";
import { isExponential, matchesEmpty } from "./hazards.js";
import { parsePattern } from "./syntax.js";

/** Thrown for a user's pattern that cannot be used. The message quotes it and says why. */
export class PatternError extends Error {
  override readonly name = "PatternError";
  /** Always `invalid_pattern`. */
  readonly code = "invalid_pattern";
}

/** Checks and compiles a user's pattern. */
export function compilePattern(pattern: string): RegExp {
  const refuse = (reason: string, cause?: unknown) =>
    new PatternError(`The pattern ${JSON.stringify(pattern)} ${reason}.`, { cause });
  if (typeof pattern !== "string") throw refuse("must be a string");
  const source = pattern.replace(/^\(\?i\)/, "");
  const flags = source === pattern ? "" : "i";

  let compiled: RegExp;
  try {
    compiled = new RegExp(source, `gm${flags}`);
  } catch (error) {
    const reason = String(error).split(": ").at(-1);
    throw refuse(`is not a JavaScript regular expression (${reason})`, error);
  }
  if (/(?<!\\)\\[pP]\{/.test(source))
    throw refuse("uses \\p{…}, which is not supported. List the characters in [ ]");
  const syntax = parsePattern(source);
  if (matchesEmpty(syntax)) throw refuse("matches the empty string. Make it require at least one character");
  if (isExponential(syntax, flags)) {
    throw refuse(
      "can take exponential time, since a repeated group matches one text in many ways. Write a+ for (a+)+",
    );
  }
  return compiled;
}

/** Adds the matches of a compiled pattern to `spans`. */
export function addMatches(pattern: RegExp, text: string, spans: Span[]): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    // Half a surrogate pair must not be left behind.
    const start = match.index - Number(splitsPair(text, match.index));
    const end = pattern.lastIndex + Number(splitsPair(text, pattern.lastIndex));
    spans.push({ start, end, rule: "custom", byContext: true });
  }
}

function splitsPair(text: string, at: number): boolean {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff;
}
