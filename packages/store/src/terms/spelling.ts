import { stemOf, type Token } from "@backtrail/ranking";

/*
 * An identifier is indexed as its parts, in place, and once more as a whole, which has no position:
 * its joined stem, a mark for its style, and the lengths of its parts but the last. `GitHub` gives `git hub`
 * and `github#3`. The marks sort before digits and letters, so one seek finds a word and all its spellings.
 */
export const STYLE_MARKS = { camel: "#", snake: "$", kebab: "%" } as const;
export const LONGEST_WHOLE = 35;

/** Sorts after every spelling of `term`, and before any longer word. */
export function afterSpellings(term: string): string {
  return `${term}&`;
}

/** Sorts after every term that starts with `prefix`. */
export function afterPrefix(prefix: string): string {
  return `${prefix}\u{10ffff}`;
}

export function joinedStem(parts: readonly string[]): string {
  return stemOf(parts.join(""));
}

/** Null for a plain word, and for an identifier so long that its parts are telling enough. */
export function wholeTerm(token: Token): string | null {
  if (token.style === "plain" || token.style === "unspaced") return null;
  let joined = "";
  let lengths = "";
  for (let i = 0; i < token.parts.length; i++) {
    const part = token.parts[i] ?? "";
    joined += part;
    if (i < token.parts.length - 1) lengths += part.length.toString(36);
  }
  return joined.length > LONGEST_WHOLE ? null : stemOf(joined) + STYLE_MARKS[token.style] + lengths;
}

export function isWholeTerm(term: string): boolean {
  return /[#$%]/.test(term);
}

/** How many of a term's bytes come before its mark. */
export function lengthWithoutMark(term: Uint8Array, size: number): number {
  let length = 0;
  while (length < size && (term[length] as number) >= "0".charCodeAt(0)) length++;
  return length;
}

/** The terms of `word` when it is split as the identifier behind `whole` was. */
export function splitLike(word: string, whole: string): string[] {
  const terms: string[] = [];
  let at = 0;
  for (const digit of whole.slice(whole.search(/[#$%]/) + 1)) {
    const end = at + Number.parseInt(digit, 36);
    terms.push(stemOf(word.slice(at, end)));
    at = end;
  }
  return [...terms, stemOf(word.slice(at))];
}
