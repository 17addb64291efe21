import { isVague, stemOf, stopWords } from "@backtrail/ranking";

/** A word of a sentence. */
export interface Word {
  /** As written, without backticks. */
  text: string;
  stem: string;
  /** False for words such as "the", "thing" and numbers. */
  isTelling: boolean;
  /** Only a space or a hyphen parts it from the word before. */
  isJoined: boolean;
  /** It is the first of its sentence. */
  isFirst: boolean;
  isCode: boolean;
}

const FILLERS = `always never instead rather than per via new old first last next second third three four five six seven
eight nine ten every each less few several whole else etc ok okay yes sure good great well better best right wrong must
may cannot let lets does done keep keeps kept run runs ran running add adds added adding fix fixes fixed fixing makes
making uses takes gets needs needed show shows shown see seen found find look looks check please thanks today
yesterday tomorrow off out over under down within across along whether though although however therefore currently
nothing everything everyone nobody anyone able available following based using including twice half almost nearly`;

let dull: ReadonlySet<string> | undefined;
const stems = new Map<string, [stem: string, isTelling: boolean]>();

function describe(lower: string): [stem: string, isTelling: boolean] {
  dull ??= new Set([...stopWords(), ...FILLERS.split(/\s+/)]);
  let known = stems.get(lower);
  if (!known) {
    const isDull = dull.has(lower) || isVague({ type: "word", text: lower, tokens: [] });
    known = [stemOf(lower), !isDull && lower.length > 1 && /^\p{L}/u.test(lower)];
    if (stems.size < 100_000) stems.set(lower, known);
  }
  return known;
}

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
      const [stem, isTelling] = describe(word.toLowerCase());
      return { text: word, stem, isTelling, isJoined: gap === " " || gap === "-", isFirst, isCode };
    },
  );
}

export function termsOf(text: string): Set<string> {
  return new Set(wordsOf(text).flatMap(({ stem, isTelling }) => (isTelling ? stem : [])));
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

export function shared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let count = 0;
  for (const each of a) if (b.has(each)) count++;
  return count;
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?]["”)]?)(?<!\b(?:e\.g|i\.e|vs|etc|\.\.)\.) +|(?<=[。！？])/).filter(Boolean);
}

export function capitalised(text: string): string {
  // A name such as `iOS` or `shop-api` keeps its spelling.
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[ ,]|$))/u, (first) => first.toUpperCase());
}
