import { type Clause, shorterStems, type Token } from "@backtrail/ranking";
import { anyOf, inSequence } from "../postings/combine.js";
import type { Frequencies, Postings } from "../postings/postings.js";
import type { TermReader } from "../postings/term-reader.js";
import { joinedStem, splitLike } from "../terms/spelling.js";

/** Bounds the work on a long phrase in which many words could be spelt in several ways. */
const MOST_READINGS = 8;

/** The parts that hold a clause, in any spelling. */
export function findClause(reader: TermReader, clause: Clause): Frequencies {
  const last = clause.tokens.at(-1);
  const endsInLoneCharacter = last?.style === "unspaced" && [...last.terms.join("")].length === 1;
  if (clause.type === "prefix" || endsInLoneCharacter) return findPrefix(reader, clause.tokens);
  return findTokens(reader, clause.tokens);
}

export function findTokens(reader: TermReader, tokens: readonly Token[]): Frequencies {
  const [token] = tokens;
  if (token && tokens.length === 1 && token.terms.length === 1) return findWord(reader, token.terms[0] ?? "");
  return anyOf(readingsOf(reader, tokens).map(inSequence));
}

/** A word alone, or as a whole identifier. */
export function findWord(reader: TermReader, term: string): Frequencies {
  return anyOf([...reader.spellings(term).values()]);
}

/** Each way in which the tokens stand in the index: `GitHub` may be `git hub` or `github`. */
export function readingsOf(reader: TermReader, tokens: readonly Token[]): Postings[][] {
  let readings: Postings[][] = [[]];
  for (const token of tokens) {
    if (readings.length === 0) break;
    const alternatives = alternativesOf(reader, token)
      .map((terms) => terms.map((term) => reader.postings(term)))
      .filter((terms) => terms.every((postings) => postings.parts.length > 0));
    readings = readings
      .flatMap((start) => alternatives.map((next) => [...start, ...next]))
      .slice(0, MOST_READINGS);
  }
  return readings;
}

function alternativesOf(reader: TermReader, token: Token): string[][] {
  if (token.style === "unspaced") return [token.terms];
  const word = token.parts.join("");
  const joined = joinedStem(token.parts);
  const splits = [...reader.spellings(joined).keys()].map((term) =>
    term === joined ? [term] : splitLike(word, term),
  );
  return [...new Map([token.terms, ...splits].map((terms) => [terms.join(" "), terms])).values()];
}

function findPrefix(reader: TermReader, tokens: readonly Token[]): Frequencies {
  const leading = tokens.flatMap((token) => token.terms).slice(0, -1);
  const prefix = tokens.at(-1)?.parts.at(-1) ?? "";
  const stems = shorterStems(prefix).map((stem) => reader.postings(stem));
  if (leading.length === 0) return anyOf([reader.withPrefix(prefix), ...stems]);
  const start = leading.map((term) => reader.postings(term));
  if (start.some((postings) => postings.parts.length === 0)) return anyOf([]);
  return anyOf([...reader.completions(prefix), ...stems].map((end) => inSequence([...start, end])));
}
