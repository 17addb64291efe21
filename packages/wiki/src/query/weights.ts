import { type Clause, isVague, tokenize } from "@backtrail/ranking";
import type { Page } from "../pages/names.js";

/** These words say what kind of answer is wanted, and an answer seldom repeats them. */
const FRAMING =
  /^(?:current(?:ly)?|latest|today|final(?:ly)?|pick(?:ed)?|choose|chose|prefer(?:red)?|cause[ds]?|reasons?|long|large|big|fix(?:ed)?|solved?|happens|handled?|uses|makes|means?|status|explain)$/i;
/** What such a word, or a vague one, counts for. */
const VAGUE = 0.2;
/** A word that no page holds is the surest sign that the wiki does not know. */
const MISSING = 1.5;

/** A word or phrase of a question, and how much it tells. The weights of a question add up to 1. */
export interface WeighedClause {
  weight: number;
  /** What every text that holds it contains, once it is folded. */
  substring: string;
}

/** Weighs clauses by their rarity. It counts substrings, so that no page has to be parsed or indexed for it. */
export function weigh(clauses: readonly Clause[], pages: readonly Page[]): WeighedClause[] {
  const text = fold(pages.map(({ markdown }) => markdown).join("\n"));
  const count = (part: string) => text.split(part).length - 1;
  const passages = count("\n- ") + count("\n## ");
  const weighed = clauses.map((clause) => {
    const substring = substringOf(clause);
    const found = count(substring);
    const rarity = Math.log(1 + (passages + 22) / (found + 2)) * (found === 0 ? MISSING : 1);
    return { substring, weight: rarity * (isVague(clause) || FRAMING.test(clause.text) ? VAGUE : 1) };
  });
  const whole = weighed.reduce((sum, { weight }) => sum + weight, 0);
  return weighed.map((each) => ({ ...each, weight: each.weight / whole }));
}

/** The most of a question that a text can hold, from 0 to 1. */
export function upperBound(clauses: readonly WeighedClause[], markdown: string): number {
  const text = fold(markdown);
  return clauses.reduce((sum, { weight, substring }) => sum + (text.includes(substring) ? weight : 0), 0);
}

/** The longest stem, without an ending that other forms lack: "retry" and "retries" both have the stem "retri". */
function substringOf({ tokens }: Clause): string {
  const words = tokens.flatMap(({ terms, parts }) => terms.map((stem, at) => ({ stem, part: parts[at] })));
  const { stem = "", part = "" } = words.sort((a, b) => b.stem.length - a.stem.length)[0] ?? {};
  return stem.length > 3 && (!part.startsWith(stem) || /[ie]$/.test(stem)) ? stem.slice(0, -1) : stem;
}

/** In lower case and without accents, as the tokenizer has it, and without the targets of links. */
function fold(text: string): string {
  const lower = text.replace(/\]\([^)\s]*\)/g, "]").toLowerCase();
  return lower.replace(/[\u00c0-\u024f]/g, (letter) => tokenize(letter)[0]?.parts[0] ?? letter);
}
