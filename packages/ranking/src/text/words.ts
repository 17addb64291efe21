import { stemOf } from "./tokenize.js";
import { isFiller, isReportWord } from "./word-lists.js";

/** Stems, alone or as the keys of a map. */
export type Terms = ReadonlySet<string> | ReadonlyMap<string, unknown>;

/** A word of a sentence. */
export interface Word {
  /** As written, without backticks. */
  text: string;
  /** Of its lower-case form. */
  stem: string;
  /** False for words such as "the", "thing" and numbers. */
  isTelling: boolean;
  /** Only a space or a hyphen separates it from the word before. */
  isJoined: boolean;
  /** It is the first of its sentence. */
  isFirst: boolean;
  /** It stands between backticks. */
  isCode: boolean;
}

/** The words of prose. Unlike {@link tokenize}, it keeps identifiers and paths whole. */
export function wordsOf(text: string): Word[] {
  let end = 0;
  let isCode = false;
  return [...text.matchAll(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*(?:[./][\p{L}\p{N}_]+)*(?:['’]\p{L}+)?/gu)].map(
    (match) => {
      const gap = text.slice(end, match.index);
      const isFirst = end === 0 || /[.!?:]\S*\s|\n/.test(gap);
      end = match.index + match[0].length;
      if (gap.split("`").length % 2 === 0) isCode = !isCode;
      const word = match[0].replace(/['’].*/, "");
      const lower = word.toLowerCase();
      const [stem, isTelling] = [
        stemOf(lower),
        lower.length > 1 && /^\p{L}/u.test(lower) && !isFiller(lower),
      ];
      return { text: word, stem, isTelling, isJoined: gap === " " || gap === "-", isFirst, isCode };
    },
  );
}

/** The stems of the words that tell what a text is about. */
export function termsOf(text: string): Set<string> {
  return new Set(wordsOf(text).flatMap(({ stem, isTelling }) => (isTelling ? stem : [])));
}

const IDEOGRAPHS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/** About how many words of a text tell something. Scripts without spaces take two characters for a word. */
export function substanceOf(text: string): number {
  return termsOf(text.replace(IDEOGRAPHS, " ")).size + (text.match(IDEOGRAPHS)?.length ?? 0) / 2;
}

/** Pairs of telling words that stand side by side, such as `retri limit`. */
export function pairsOf(words: readonly Word[]): Set<string> {
  return new Set(
    words.flatMap((word, at) =>
      word.isTelling && word.isJoined && words[at - 1]?.isTelling
        ? `${words[at - 1]?.stem} ${word.stem}`
        : [],
    ),
  );
}

/** How many terms two texts have in common. */
export function countShared(a: Terms, b: Terms): number {
  let count = 0;
  for (const each of a.keys()) if (b.has(each)) count++;
  return count;
}

const ACRONYM = /^[A-Z][A-Z\d]{2}$/;

/**
 * The words that tell what a text is about, each once: those of four letters or more, and acronyms.
 * Keys are stems, so that "outages" meets "outage". Values are the words as they were written.
 */
export function keywordsOf(text: string): Map<string, string> {
  const keywords = new Map<string, string>();
  for (const written of text.match(/\p{L}[\p{L}\p{N}]*(?:[-_][\p{L}\p{N}]+)*/gu) ?? []) {
    if (written.length < 4 && !ACRONYM.test(written)) continue;
    const word = written.toLowerCase();
    if (word.length <= 40 && !isReportWord(word)) keywords.set(stemOf(word), word);
  }
  return keywords;
}
