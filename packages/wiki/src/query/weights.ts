import { type Clause, isVague, stemOf, synonymsOf, tokenize } from "@backtrail/ranking";
import type { Page } from "../pages/names.js";

/** These words say what kind of answer is wanted, and an answer seldom repeats them. */
const FRAMING =
  /^(?:current(?:ly)?|latest|today|final(?:ly)?|pick(?:ed)?|choose|chose|prefer(?:red)?|cause[ds]?|reasons?|long|large|big|fix(?:ed)?|solved?|happens|handled?|uses|makes|means?|status|explain|still|always|ever|idea|instead|rather|called|decided?|go(?:es)?|comes?|stop(?:ped)?|moved?|holds?|through|off|into)$/i;
/** One asks why something was dropped, where the page says that it was removed. */
const GIVING_UP = "abandon drop remove delete retire deprecate scrap".split(" ").map(stemOf);
/** What such a word, or a vague one, counts for. */
const VAGUE = 0.2;
/** A word that no page holds is the surest sign that the wiki does not know. */
const MISSING = 1.5;
const SHORT_ENDING = "(?:[eiy]|[a-z]?(?:e?s|ed|ing))?(?![a-z])";
const IDENTIFIER = /[a-z\d]_[a-z\d]/i;
/** What a word counts for where a synonym stands in its place. */
export const SYNONYM = 0.7;

/** A word or phrase of a question, and how much it tells. The weights of a question add up to 1. */
export interface WeighedClause {
  weight: number;
  /** What every text that holds it contains, once it is folded. */
  substring: string;
  stems: string[];
  /** A passage without it is about something else: the pages or the asker write it as a name or an identifier, or it is the choice in question. */
  isRequired: boolean;
  /** The stems of the words that may stand for it. */
  synonyms: string[];
}

/**
 * Weighs clauses by their rarity. It counts in the raw text, so that no page has to be parsed or indexed for it.
 *
 * @param chosen - The X of a question about "X instead of Y".
 */
export function weigh(clauses: readonly Clause[], pages: readonly Page[], chosen?: string): WeighedClause[] {
  const cased = withoutTargets(pages.map(({ markdown }) => markdown).join("\n"));
  const text = fold(cased.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
  const count = (pattern: RegExp, within = text) => within.match(pattern)?.length ?? 0;
  const passages = count(/\n(?:-|##) /g);
  const hasCase = clauses.some(({ text }) => /^\p{Ll}/u.test(text));
  const weighed = clauses.map((clause, at) => {
    const substring = substringOf(clause);
    const isLatin = /^[a-z]+$/.test(substring);
    // A short stem starts many other words: "red" is not in "reduce".
    const word =
      isLatin && new RegExp(`(?<![a-z])${substring}${substring.length <= 3 ? SHORT_ENDING : ""}`, "g");
    const found = word ? count(word) : text.split(substring).length - 1;
    const inSentences = isLatin ? (cased.match(new RegExp(`(?<=\\b[a-z]+ )${substring}`, "gi")) ?? []) : [];
    const isName =
      substring.length > 3 &&
      inSentences.filter((each) => each !== substring).length > 0.7 * inSentences.length;
    const rarity = Math.log(1 + (passages + 22) / (found + 2)) * (found === 0 ? MISSING : 1);
    const stems = clause.tokens.flatMap(({ terms }) => terms);
    return {
      substring,
      stems,
      isRequired:
        isName ||
        IDENTIFIER.test(clause.text) ||
        (hasCase && at > 0 && /^\p{Lu}\p{Ll}+$/u.test(clause.text)) ||
        clause.text === chosen,
      synonyms: [...synonymsOf(clause), ...(GIVING_UP.includes(stems.join()) ? GIVING_UP : [])],
      weight: rarity * (isVague(clause) || FRAMING.test(clause.text) ? VAGUE : 1),
    };
  });
  const whole = weighed.reduce((sum, { weight }) => sum + weight, 0);
  return weighed.map((each) => ({ ...each, weight: each.weight / whole }));
}

/** The most of a question that a text can hold, from 0 to 1. */
export function upperBound(clauses: readonly WeighedClause[], markdown: string): number {
  const text = fold(markdown);
  return clauses.reduce((sum, { weight, substring, synonyms }) => {
    const isHeld =
      text.includes(substring) || synonyms.some((stem) => text.includes(stem.replace(/[ie]$/, "")));
    return sum + (isHeld ? weight : 0);
  }, 0);
}

/** How much of a question one sentence holds, from 0 to 1. */
export function shareIn(clauses: readonly WeighedClause[], sentence: string): number {
  const terms = new Set(tokenize(sentence).flatMap((token) => token.terms));
  const has = (stem: string) => terms.has(stem);
  const held = ({ stems, synonyms }: WeighedClause) =>
    stems.every(has) ? 1 : synonyms.some(has) ? SYNONYM : 0;
  return clauses.reduce((sum, clause) => sum + clause.weight * held(clause), 0);
}

/** The longest stem, without an ending that other forms lack: "retry" and "retries" both have the stem "retri". */
function substringOf({ tokens }: Clause): string {
  const words = tokens.flatMap(({ terms, parts }) => terms.map((stem, at) => ({ stem, part: parts[at] })));
  const { stem = "", part = "" } = words.sort((a, b) => b.stem.length - a.stem.length)[0] ?? {};
  return stem.length > 3 && (!part.startsWith(stem) || /[ie]$/.test(stem)) ? stem.slice(0, -1) : stem;
}

/** In lower case and without accents, as the tokenizer has it, and without the targets of links. */
function fold(text: string): string {
  const lower = withoutTargets(text).toLowerCase();
  return lower.replace(/[\u00c0-\u024f]/g, (letter) => tokenize(letter)[0]?.parts[0] ?? letter);
}

function withoutTargets(markdown: string): string {
  return markdown.replace(/\]\([^)\s]*\)/g, "]");
}
