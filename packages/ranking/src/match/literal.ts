import type { Clause, Query } from "../query/parse.js";
import { wordingsOf } from "../query/rewordings.js";
import { isBoundary } from "../text/boundaries.js";

/** A stretch of a text, in UTF-16 units. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Beyond this, a regular expression is slow to compile and may be refused as too large. */
const LONGEST_PATTERN = 1000;

/**
 * The first place where a literal stands in a text, from one word or part boundary to another.
 * Any run of white space stands for any other.
 */
export function findLiteral(
  text: string,
  literal: string,
  { ignoreCase = false, isPrefix = false } = {},
): Span | undefined {
  if (literal === "") return undefined;
  const fits = (start: number, end: number) => isBoundary(text, start) && (isPrefix || isBoundary(text, end));
  for (let at = text.indexOf(literal); at >= 0; at = text.indexOf(literal, at + 1)) {
    if (fits(at, at + literal.length)) return { start: at, end: at + literal.length };
  }
  if (literal.length > LONGEST_PATTERN || !(ignoreCase || /\s/.test(literal))) return undefined;
  const source = literal.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s+/g, "\\s+");
  const pattern = new RegExp(source, ignoreCase ? "gi" : "g");
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    if (fits(found.index, pattern.lastIndex)) return { start: found.index, end: pattern.lastIndex };
    pattern.lastIndex = found.index + 1;
  }
  return undefined;
}

/**
 * Whether a text holds a query in the case that was typed: every phrase, and at least one clause, stand in it
 * letter for letter, as whole words or whole parts of identifiers.
 *
 * @example
 * matchesCase("new AuthProvider()", parseQuery("Provider")); // true
 * matchesCase("the provider", parseQuery("Provider")); // false
 */
export function matchesCase(text: string, query: Query): boolean {
  const stands = (clause: Clause) =>
    findLiteral(text, clause.text.trim(), { isPrefix: clause.type === "prefix" }) !== undefined;
  return wordingsOf(query).some(({ clauses }) => {
    const phrases = clauses.filter((clause) => clause.type === "phrase");
    return phrases.length > 0 ? phrases.every(stands) : clauses.some(stands);
  });
}
