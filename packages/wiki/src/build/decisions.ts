import {
  choiceIn,
  countShared,
  pairsOf,
  sentencesOf,
  splitReason,
  termsOf,
  wordsOf,
} from "@backtrail/ranking";
import type { Place, SourceEntry } from "../source.js";
import { capitalised, clipped, oneLine } from "../text.js";
import { paragraphsOf, placeFieldsOf } from "./quotes.js";

/** A decision, in the words of its source. */
export interface Decision extends Place {
  title: string;
  text: string;
  time: number;
  rationale?: Place & { text: string };
  /** The prompt that accepted it, when `text` is a proposal. */
  accepted?: Place & { text: string };
  /** Set for a diagnosis, which only its own outcome can overturn. */
  symptom?: string;
  outcome?: SourceEntry["outcome"];
}

/** A decision that a {@link DecisionFinder} found. Positions count the source's entries from 0. */
export interface FoundDecision {
  /** The entry that holds it. */
  position: number;
  /** The sentence that makes it. */
  sentence: string;
  /** What was chosen. Its first clause becomes the title. */
  choice: string;
  /** Why. Default: the sentence's own "because …". */
  rationale?: { position: number; text: string };
  /** For a proposal, the entry that accepted it. */
  acceptedAt?: number;
}

/** Finds the decisions among a source's entries, as `decisionsIn` of `@backtrail/activity` does. */
export type DecisionFinder = (entries: readonly SourceEntry[]) => FoundDecision[];

const LONGEST_DECISION = 400;

/** The default finder: entries marked as decisions, and sentences such as "we decided to". */
export const declaredDecisions: DecisionFinder = (entries) =>
  entries.flatMap(({ role, text }, position) =>
    paragraphsOf(text).flatMap((paragraph) => {
      const isDeclared = (each: string) => role === "decision" || choiceIn(each)?.form === "stated";
      const sentence = sentencesOf(paragraph).find(isDeclared);
      return sentence ? { position, sentence, choice: choiceOf(splitReason(sentence).claim) } : [];
    }),
  );

/** A source's diagnoses and the decisions found in it, in order. Of one that is made twice, the later wording stays. */
export function citedDecisions(entries: readonly SourceEntry[], found: readonly FoundDecision[]): Decision[] {
  const quoted = (position: number | undefined, text?: string) => {
    const entry = entries[position ?? -1];
    return entry && { ...placeFieldsOf(entry), text: clipped(text ?? entry.text.trim(), LONGEST_DECISION) };
  };
  const decisions: Decision[] = [];
  for (const [at, entry] of entries.entries()) {
    if (entry.symptom !== undefined) {
      decisions.push(diagnosisOf(entry, entry.symptom));
      continue;
    }
    for (const { position, sentence, choice, rationale, acceptedAt } of found) {
      if (position !== at) continue;
      const { claim, reason } = splitReason(sentence);
      const why = rationale ?? (reason ? { position, text: reason } : undefined);
      const cited = why && quoted(why.position, why.position === at ? capitalised(why.text) : why.text);
      const decision: Decision = {
        ...placeFieldsOf(entry),
        title: titleOf(choice),
        text: clipped(claim, LONGEST_DECISION),
        time: entry.time ?? Date.parse(entry.date),
        rationale: cited,
        accepted: quoted(acceptedAt),
      };
      const earlier = decisions.findIndex((each) => isRestated(each, decision));
      const [replaced] = earlier >= 0 ? decisions.splice(earlier, 1) : [];
      if (why?.position !== at) decision.rationale = replaced?.rationale ?? cited;
      decisions.push(decision);
    }
  }
  return decisions;
}

function choiceOf(sentence: string): string {
  return choiceIn(sentence)?.choice ?? sentence;
}

function diagnosisOf(entry: SourceEntry, symptom: string): Decision {
  const { outcome } = entry;
  return {
    ...placeFieldsOf(entry),
    title: clipped(`${capitalised(outcome?.verdict ?? "untested")} diagnosis: ${oneLine(symptom)}`, 100),
    text: clipped(oneLine(entry.text), LONGEST_DECISION),
    time: entry.time ?? Date.parse(entry.date),
    symptom: clipped(oneLine(symptom), LONGEST_DECISION),
    ...(outcome && {
      outcome: { ...outcome, evidence: clipped(oneLine(outcome.evidence), LONGEST_DECISION) },
    }),
  };
}

/** Its first clause. */
function titleOf(choice: string): string {
  const [clause = choice] = choice.split(/[,;:] | [-–—] |\.$/);
  const title = clause.includes(" ") ? clause : choice;
  return clipped(capitalised(title.replace(/\.$/, "").replaceAll("`", "")), 80);
}

function numbersOf(text: string): Set<string> {
  return new Set(text.match(/(?<![\w.])\d+(?:\.\d+)*/g));
}

/** The same decision again: a proposal that was carried out, or a wrap-up that repeats what was said. */
export function isRestated(earlier: Decision, later: Decision): boolean {
  if (earlier.symptom !== undefined || later.symptom !== undefined) return false;
  const [a, b] = [earlier, later].map(({ text }) => termsOf(choiceOf(text))) as [Set<string>, Set<string>];
  const [before, after] = [numbersOf(earlier.text), numbersOf(later.text)];
  if (before.size > 0 && after.size > 0 && [...after][0] !== [...before][0]) return false;
  if (isReversed(earlier, later)) return false;
  return countShared(a, b) >= (earlier.accepted ? 2 : Math.max(2, 0.75 * Math.min(a.size, b.size)));
}

const REJECTION =
  /\b(?:instead of|rather than|drop(?:ped)?|remov(?:e|ed)|abandon(?:ed)?|replac(?:e|ed)|revert(?:ed)?|stop(?:ped)? using|no longer use|not(?: to)? use|(?:switch|mov|migrat)\w*(?: \w+){0,3} from) ([^,;:]+?)(?= (?:and|with|for|to|from|in|on|by)\b|[,;:]|\.?$)/gi;
const REVERSAL = /\b(?:instead|revers\w+|revert\w*|no longer|back to|supersed\w+|replaces)\b/i;

/** The words for what a decision turns down, and for what it takes up. */
function sidesOf({ text }: Decision): { rejected: Set<string>[]; chosen: Set<string> } {
  return {
    rejected: [...text.matchAll(REJECTION)]
      .map(([, object = ""]) => termsOf(object))
      .filter(({ size }) => size > 0),
    chosen: termsOf(choiceOf(text).replace(REJECTION, ",")),
  };
}

function isReversed(earlier: Decision, later: Decision): boolean {
  const { chosen } = sidesOf(earlier);
  return sidesOf(later).rejected.some((object) => countShared(object, chosen) > object.size / 2);
}

/** Whether the later one turns down what the earlier took up, or gives the same subject another value. */
export function supersedes(later: Decision, earlier: Decision): boolean {
  if (earlier.symptom !== undefined || later.symptom !== undefined) return false;
  if (isReversed(earlier, later)) return true;
  if (isRestated(earlier, later)) return false;
  if (REVERSAL.test(later.text) && countShared(pairsIn(earlier), pairsIn(later)) > 0) return true;
  const values = valuesIn(earlier);
  return [...valuesIn(later)].some(([subject, value]) => (values.get(subject) ?? value) !== value);
}

function pairsIn({ text }: Decision): Set<string> {
  return pairsOf(wordsOf(choiceOf(text)));
}

/**
 * The numbers that a decision gives, by their stemmed subject: `retri limit` and 8 for "a retry limit of 8". In "from
 * 8 back to 3", the value is 3.
 */
function valuesIn({ text }: Decision): Map<string, string> {
  const words = wordsOf(text.replace(/\bfrom \d\S* (?:back |up |down )?(?=to\b)/g, ""));
  const values = new Map<string, string>();
  for (const [at, word] of words.entries()) {
    if (!/^\d/.test(word.text)) continue;
    const end = /^(?:of|to|at|is|be)$/.test(words[at - 1]?.text ?? "") ? at - 1 : at;
    for (const pair of pairsOf(words.slice(Math.max(end - 2, 0), end))) values.set(pair, word.text);
  }
  return values;
}
