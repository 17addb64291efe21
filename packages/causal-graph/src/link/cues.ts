import { keywordsOf, sentencesOf } from "@backtrail/ranking";
import { quote } from "./words.js";

const REASON =
  "because|due to|owing to|caused by|as a result of|in response to|based on(?! my)|after (?:finding|discovering|noticing)|in order to|so that|to (?:fix|avoid|prevent|address|resolve|work around)|(?:cause|reason) (?:is|was)";
const EFFECT =
  "(?:which|this|that|and) (?:caused|causes|broke|led to|leads to|resulted in|results in)|resulting in|leading to";
const CUE = new RegExp(`(?<![\\p{L}\\p{N}_-])(?:(${EFFECT})|${REASON})(?![\\p{L}\\p{N}_-])`, "giu");
const DENIAL = /(?:\bnot|n['’]t|\bnever|\bnothing|\bnor|\brather than)\s+(?:\w+\s+)?$/i;
const LONGEST_CLAUSE = 150;

/** What follows a cue. */
export interface Clause {
  /** "which caused" names what came of the observation, where "because" names what it came of. */
  isEffect: boolean;
  keywords: Map<string, string>;
  sentence: string;
}

/** The reasons and effects that a narrative states. A clause ends where the next cue starts. */
export function clausesOf(narrative: string): Clause[] {
  if (narrative.search(CUE) < 0) return [];
  return sentencesOf(narrative).flatMap((sentence) => {
    const cues = [...sentence.matchAll(CUE)];
    return cues.flatMap(({ 0: cue, 1: effect, index }, position) => {
      if (DENIAL.test(sentence.slice(Math.max(0, index - 30), index))) return [];
      const start = index + cue.length;
      const end = Math.min(start + LONGEST_CLAUSE, cues[position + 1]?.index ?? Infinity);
      const keywords = keywordsOf(sentence.slice(start, end).split(";")[0] ?? "");
      return keywords.size < 2
        ? []
        : { isEffect: Boolean(effect), keywords, sentence: quote(sentence, index) };
    });
  });
}

const REPLACEMENT =
  /\b(?:instead of|in place of|no longer|revert(?:s|ed)?|revers(?:es|ed|ing)|replac(?:es?|ed|ing)|supersed(?:es?|ed|ing)|drop(?:s|ped)?|abandon(?:s|ed)?|switch(?:es|ed)? (?:back |over )?(?:to|from)|mov(?:es?|ed) (?:away from|off)|(?:go(?:es|ing)?|went|roll(?:s|ed)?) back)\b/i;

const REJECTION =
  /\b(?:instead of|in place of|(?:drop(?:s|ped)?|abandon(?:s|ed)?|replac(?:es?|ed|ing))|(?:switch(?:es|ed)?|away) from)\s+(?:(?:the|our|using)\s+)?(\S+)/gi;

/** The stems of what a title gives up, as "moment" in "Drop moment for Intl". */
export function rejectedIn(title: string): string[] {
  return [...title.matchAll(REJECTION)].flatMap(([, word = ""]) => [...keywordsOf(word).keys()]);
}

/** The first sentence that speaks of replacing something, and is about the subject. */
export function replacementIn(
  text: string,
  isAboutSubject: (sentence: string) => boolean,
): string | undefined {
  if (!REPLACEMENT.test(text)) return undefined;
  for (const sentence of sentencesOf(text)) {
    const at = sentence.search(REPLACEMENT);
    if (at >= 0 && !DENIAL.test(sentence.slice(0, at).slice(-30)) && isAboutSubject(sentence))
      return quote(sentence, at);
  }
  return undefined;
}
