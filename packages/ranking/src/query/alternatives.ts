import { type Clause, clauseOf } from "./parse.js";
import { stopWords } from "./stop-words.js";

/** The last segment of a path, by which the path also matches. Empty for any other clause. */
export function lastSegmentOf(clause: Clause): Clause[] {
  const cut = Math.max(clause.text.lastIndexOf("/"), clause.text.lastIndexOf("\\"));
  return clause.type === "sequence" && cut >= 0 ? clauseOf("sequence", clause.text.slice(cut + 1)) : [];
}

/** The words of a sequence, to which it falls back when it is found nowhere. Empty for any other clause. */
export function fallbackWordsOf(clause: Clause): Clause[] {
  if (clause.type !== "sequence") return [];
  const parts = [...new Set(clause.tokens.flatMap((token) => token.parts))];
  const stops = stopWords();
  const telling = parts.filter((part) => !stops.has(part));
  return (telling.length > 0 ? telling : parts).flatMap((part) => clauseOf("sequence", part));
}

/** Two neighbouring words written as one, so that `auth provider` finds "authprovider". */
export function joinedPairOf(first: Clause, second: Clause | undefined): Clause[] {
  if (first.type !== "word" || second?.type !== "word") return [];
  const tokens = [...first.tokens, ...second.tokens];
  if (tokens.some((token) => token.style === "unspaced")) return [];
  return clauseOf("sequence", tokens.flatMap((token) => token.parts).join(""));
}

/** Whether two words apart may stand for one: "auth provider" for `authprovider`, but not "not able" for `notable`. */
export function isCompound(first: string, second: string): boolean {
  if (first.length < 3 || second.length < 3) return false;
  const stops = stopWords();
  return !stops.has(first) && !stops.has(second);
}

/** Each way to read one word as two, so that `authprovider` finds "auth provider". Empty for any other clause. */
export function splitsOf(clause: Clause): Clause[] {
  const word = clause.type === "word" ? (clause.tokens[0]?.parts[0] ?? "") : "";
  if (!/^[a-z]{6,32}$/.test(word)) return [];
  return Array.from(word, (_, at) => [word.slice(0, at), word.slice(at)] as const)
    .filter(([first, second]) => isCompound(first, second))
    .flatMap((halves) => clauseOf("sequence", halves.join(" ")));
}
