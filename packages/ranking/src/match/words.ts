import { parseQuery } from "../query/parse.js";
import { tokenize } from "../text/tokenize.js";

/**
 * Finds the words of a text that match a query, by stem and by prefix as a search does, for highlighting.
 *
 * @returns Offsets into `text`, in order and without overlaps.
 * @example
 * matchingWords("retry", "It retries twice."); // [{ start: 3, end: 10 }]
 */
export function matchingWords(query: string, text: string): { start: number; end: number }[] {
  const { clauses } = parseQuery(query);
  const terms = new Set(clauses.flatMap((clause) => clause.tokens.flatMap((token) => token.terms)));
  const prefixes = clauses.flatMap((clause) =>
    clause.type === "prefix" ? (clause.tokens.at(-1)?.parts.at(-1) ?? []) : [],
  );
  return tokenize(text)
    .filter(
      (token) =>
        token.terms.some((term) => terms.has(term)) ||
        token.parts.some((part) => prefixes.some((prefix) => part.startsWith(prefix))),
    )
    .map(({ start, end }) => ({ start, end }));
}
