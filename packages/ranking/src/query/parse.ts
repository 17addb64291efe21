import { distinctBy } from "../distinct.js";
import { stemOf, type Token, tokenize } from "../text/tokenize.js";
import { isExclusion } from "./exclusion.js";
import { stopWords } from "./stop-words.js";

/** One thing that a query asks for. */
export interface Clause {
  /**
   * - `word`: one term.
   * - `sequence`: an identifier, path or short CJK word, whose terms follow one another.
   * - `phrase`: a quoted sequence, which every result must hold.
   * - `prefix`: a word or sequence whose last part is only the start of a word.
   */
  type: "word" | "sequence" | "phrase" | "prefix";
  /** As typed, without quotes, star or outer punctuation. */
  text: string;
  /** Its words. Never empty. */
  tokens: Token[];
  /** Set when it follows "not", "never", "don't" or the like. Texts that deny it too rank higher. */
  isNegated?: true;
}

/** A parsed query. */
export interface Query {
  /** As typed. */
  text: string;
  /** What to find, in order and without repeats. Stop words are left out unless there is nothing else. */
  clauses: Clause[];
  /** What a result must not hold. */
  excluded: Clause[];
  /** Set when it joins several wordings. A result must then hold the phrases of only one of them. */
  wordings?: Wording[];
}

/** One way of asking, within a query that joins several. */
export interface Wording {
  clauses: Clause[];
  /** Where each of those stands among the query's clauses. */
  positions: number[];
}

/** A longer run of CJK characters is a sentence, whose words are OR-ed like any others. */
const LONGEST_UNSPACED_WORD = 4;
const NEGATION = /^(?:no|not|never|cannot|dont|[a-z]{2,6}n['’]t)$/i;
const CHUNK = /(?<=^|\s)(-?)["“]([^"“”]*)["”]|[^\s"“”]+|["“]([^"“”]*)["”]/g;

/**
 * Parses what a person typed. Every string is a valid query: an unclosed quote is ignored, and one with no
 * letter or digit has no clauses.
 *
 * @example
 * parseQuery('"retry limit" bill* -staging'); // a phrase and a prefix, less one word
 */
export function parseQuery(text: string): Query {
  // One list for each chunk: a pasted page of Chinese has too many clauses to spread into `push`.
  const wantedByChunk: Clause[][] = [];
  const excludedByChunk: Clause[][] = [];
  const earlier: string[] = [];
  for (const match of text.matchAll(CHUNK)) {
    const [chunk, dash] = match;
    const quoted = match[2] ?? match[3];
    if (quoted !== undefined) (dash ? excludedByChunk : wantedByChunk).push(clauseOf("phrase", quoted));
    else if (isExclusion(chunk, earlier.slice(-6))) excludedByChunk.push(exclusionOf(chunk.slice(1)));
    else {
      const clauses = clausesOf(chunk);
      if (clauses[0] && NEGATION.test(earlier.at(-1) ?? "")) clauses[0].isNegated = true;
      wantedByChunk.push(clauses);
      earlier.push(chunk);
    }
  }
  const wanted = wantedByChunk.flat();
  const excluded = excludedByChunk.flat();
  // With nothing to exclude from, the dash can only have been part of the text.
  if (wanted.length === 0) return { text, clauses: distinctClauses(excluded), excluded: [] };
  const stops = stopWords();
  const telling = wanted.filter((clause) => !isStopWord(clause, stops));
  return {
    text,
    clauses: distinctClauses(telling.length > 0 ? telling : wanted),
    excluded: distinctClauses(excluded),
  };
}

/** The clause for a piece of a query, or none if it has no letter or digit. */
export function clauseOf(type: Clause["type"], text: string): Clause[] {
  const tokens = tokenize(text);
  const last = tokens.at(-1);
  if (!last) return [];
  if (last.style === "unspaced") {
    // The text may go on where the query stops, so its last character starts a pair there.
    if (last.parts.length === 1 && tokens.length === 1 && type !== "phrase")
      return [{ type: "prefix", text, tokens }];
    if (last.parts.length > 1) last.terms = last.parts = last.parts.slice(0, -1);
  }
  const isWord = type === "sequence" && tokens.length === 1 && last.terms.length === 1;
  return [{ type: isWord ? "word" : type, text, tokens }];
}

/** An exclusion is never split into alternatives, each of which would remove results by itself. */
function exclusionOf(chunk: string): Clause[] {
  const clauses = clausesOf(chunk);
  return clauses.length > 1 ? clauseOf("sequence", chunk) : clauses;
}

function clausesOf(chunk: string): Clause[] {
  const bare = chunk.replace(/['’]s(?=[?!.,;:)]*$)/, "");
  const tokens = tokenize(bare);
  const end = tokens.at(-1)?.end;
  if (end === undefined) return [];
  if (tokens.some((token) => token.style === "unspaced")) {
    return tokens.flatMap((token) => {
      const text = bare.slice(token.start, token.end);
      if (token.style !== "unspaced" || token.parts.length <= LONGEST_UNSPACED_WORD)
        return clauseOf("sequence", text);
      return token.parts.slice(0, -1).flatMap((pair) => clauseOf("sequence", pair));
    });
  }
  const start = tokens[0]?.start ?? 0;
  const dashes = /^--?$/.test(bare.slice(0, start)) ? start : 0;
  const isPrefix = bare.slice(end) === "*" && !bare.startsWith("*");
  return clauseOf(isPrefix ? "prefix" : "sequence", bare.slice(start - dashes, end));
}

function isStopWord(clause: Clause, stops: ReadonlySet<string>): boolean {
  const isContraction = clause.type === "sequence" && /['’]/.test(clause.text);
  if ((clause.type !== "word" && !isContraction) || clause.text.startsWith("-")) return false;
  return clause.tokens.every((token) => token.parts.every((part) => stops.has(part)));
}

export function distinctClauses(clauses: Clause[]): Clause[] {
  return distinctBy(clauses, clauseKey);
}

/** Equal for two clauses that find the same texts. */
export function clauseKey({ type, tokens }: Clause): string {
  return `${type} ${tokens.map((token) => token.style + (type === "prefix" ? token.parts : token.terms).join(" "))}`;
}

const ENDINGS = "e s d y g n t r ed es er ng on nt ty ly al ing ion ent ity ate ies ment tion ation";

/**
 * The stems that a prefix stands for but that do not start with it: `configurat*` asks for "configuration",
 * whose stem is `configur`.
 */
export function shorterStems(prefix: string): string[] {
  const stems = ["", ...ENDINGS.split(" ")].map((ending) => stemOf(prefix + ending));
  return [...new Set(stems)].filter((stem) => !stem.startsWith(prefix) && stem.length > 2);
}
