import { stem } from "porter2";
import { startsPart } from "./boundaries.js";
import { fold, Role, roleAt, widthAt } from "./characters.js";

/** A word or identifier of a text, or a run of a script that has no spaces. */
export interface Token {
  /** Where it starts in the text, in UTF-16 units. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** How its parts were joined. `unspaced` is Chinese, Japanese, Korean, Thai and the like. */
  style: "plain" | "camel" | "snake" | "kebab" | "unspaced";
  /** Its parts, in lower case and without accents. For `unspaced`, each pair of characters, then the last one. */
  parts: string[];
  /** The stem of each part. */
  terms: string[];
}

/** Longer parts are encoded data, not words: they are found by their start. */
export const MAX_PART_LENGTH = 64;

/** The English stem of a folded word. Anything but plain letters stays as it is. */
export function stemOf(word: string): string {
  if (word.length <= 2 || !/^[a-z]+$/.test(word)) return word;
  // The stemmer keeps the plural of a word without a vowel, such as "JWTs" or "PDFs".
  return word !== "https" && /^[^aeiouy]{2,}[^aeiouys]s$/.test(word) ? word.slice(0, -1) : stem(word);
}

/**
 * Splits text of any script into words, and identifiers into their parts.
 *
 * @example
 * tokenize("Retried AuthProvider").map((token) => token.terms); // [["retri"], ["auth", "provid"]]
 */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < text.length) {
    const role = roleAt(text, at);
    if (role === Role.separator || role === Role.joiner || role === Role.mark) {
      at += widthAt(text, at);
      continue;
    }
    const token = role === Role.unspaced ? readUnspaced(text, at) : readWord(text, at);
    if (token.parts.length > 0) tokens.push(token);
    at = token.end;
  }
  return tokens;
}

function readUnspaced(text: string, start: number): Token {
  let end = start;
  while (roleAt(text, end) === Role.unspaced) end += widthAt(text, end);
  const characters = [...text.slice(start, end).normalize("NFKC").replaceAll(" ", "")];
  const parts = characters.map((character, i) => character + (characters[i + 1] ?? ""));
  return { start, end, style: "unspaced", parts, terms: parts };
}

function readWord(text: string, start: number): Token {
  const parts: string[] = [];
  let style: Token["style"] = "camel";
  let end = start;
  for (let at = start; ; ) {
    end = readSegment(text, at, parts);
    at = end;
    if (text[at] === "-") at++;
    else while (text[at] === "_") at++;
    const next = roleAt(text, at);
    if (at === end || (next !== Role.lower && next !== Role.upper && next !== Role.digit)) break;
    if (style === "camel") style = text[end] === "-" ? "kebab" : "snake";
  }
  return { start, end, style: parts.length > 1 ? style : "plain", parts, terms: parts.map(stemOf) };
}

/** Reads up to the next joiner or separator, splitting where the case changes. Returns the end. */
function readSegment(text: string, start: number, parts: string[]): number {
  const cuts = [start];
  let previous: number = Role.separator;
  let at = start;
  for (; ; at += widthAt(text, at)) {
    const role = roleAt(text, at);
    if (role === Role.separator || role === Role.joiner || role === Role.unspaced) break;
    if (role === Role.upper && at > start && startsPart(text, at, previous)) cuts.push(at);
    if (role !== Role.mark) previous = role;
  }
  if (at - start > MAX_PART_LENGTH && isEncodedData(text, start, at)) cuts.length = 1;
  for (let i = 0; i < cuts.length; i++) {
    const from = cuts[i] ?? start;
    const part = fold(text.slice(from, Math.min(cuts[i + 1] ?? at, from + MAX_PART_LENGTH)));
    if (part) parts.push(part);
  }
  return at;
}

/** Base64 changes case like a long camelCase name, but has digits all through it. */
function isEncodedData(text: string, start: number, end: number): boolean {
  return end - start > 4 * MAX_PART_LENGTH || /\d\D+\d\D+\d/.test(text.slice(start, end));
}
