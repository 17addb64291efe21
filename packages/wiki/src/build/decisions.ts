import {
  choiceIn,
  countShared,
  pairsOf,
  sentencesOf,
  splitReason,
  termsOf,
  wordsOf,
} from "@backtrail/ranking";
import type { Place, SourceEntry, SourceRuling } from "../source.js";
import { capitalised, clipped, oneLine } from "../text.js";
import { paragraphsOf, placeFieldsOf } from "./quotes.js";

/** A decision, in the words of its source. */
export interface Decision extends Place {
  title: string;
  text: string;
  time: number;
  rationale?: Place & { text: string };
  /** The prompt that took it up. */
  accepted?: Place;
  /** What the agent replied to a decision that gives no reason of its own. */
  reply?: Place & { text: string };
  /** Those of a ruling. */
  id?: string;
  repeats?: string[];
  replacedBy?: string;
  /** Whether its wording may be compared with that of others. A ruling's never is: it comes with what replaced it. */
  isStated?: boolean;
  /** Set for a diagnosis, which only its own outcome can overturn. */
  symptom?: string;
  outcome?: SourceEntry["outcome"];
}

const LONGEST_DECISION = 400;
const LONGEST_HEADING = 130;
/** The words with which a person proposes something. Without them, the choice reads as an order. */
const PROPOSAL =
  /^(?:i suggest(?: that)? we|we(?: should| can| will|'ll|(?: are|'re) going to)|can we|let'?s) (?!not\b|never\b|be\b|have\b)(?=[^?]*$)/i;
/** Where a title may end. A colon after "to" leads to the choice, and so does a "so" that names no purpose. */
const CLAUSE_END =
  /; |(?<!\b(?:to|is|are|be|as|with|this)): | [-–—] |\.(?: |$)|。|, (?=(?:and|but|so that|which|since|with)\b)/g;

/** A source's decisions and diagnoses. Only a source that comes without rulings is searched for them. */
export function decisionsOf(entries: readonly SourceEntry[], rulings?: readonly SourceRuling[]): Decision[] {
  const diagnoses = entries.flatMap((entry) =>
    entry.symptom === undefined ? [] : diagnosisOf(entry, entry.symptom),
  );
  const made = rulings?.flatMap((each) => (each.type === "decision" ? fromRuling(each, entries) : []));
  return [
    ...(made ?? withoutRestated(declaredIn(entries.filter(({ symptom }) => symptom === undefined)))),
    ...diagnoses,
  ];
}

function fromRuling(ruling: SourceRuling, entries: readonly SourceEntry[]): Decision {
  const { id, summary, rationale, time, accepted, repeats, replacedBy, isStated } = ruling;
  const { claim, reason } = isStated ? splitReason(summary) : { claim: summary, reason: undefined };
  const why = rationale ?? reason;
  return {
    ...placeFieldsOf(ruling),
    ...{ id, time, accepted, repeats, replacedBy },
    title: titleOf((isStated ? choiceOf(claim) : claim).replace(PROPOSAL, "")),
    text: claim,
    ...(why && { rationale: { ...placeOfWords(why, ruling, entries), text: capitalised(why) } }),
  };
}

/** A reason may stand in the message that was answered, or in the answer. */
function placeOfWords(words: string, ruling: SourceRuling, entries: readonly SourceEntry[]): Place {
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
  const sought = letters(words).slice(0, 40);
  const at = entries.findIndex(({ ref }) => ref === ruling.ref);
  const near = [entries[at], entries.find(({ ref }) => ref === ruling.accepted?.ref), entries[at - 1]];
  return placeFieldsOf(near.find((entry) => entry && letters(entry.text).includes(sought)) ?? ruling);
}

/** Entries marked as decisions, and sentences such as "we decided to". */
function declaredIn(entries: readonly SourceEntry[]): Decision[] {
  return entries.flatMap((entry) =>
    paragraphsOf(entry.text).flatMap((paragraph) => {
      const isDeclared = (each: string) => entry.role === "decision" || choiceIn(each)?.form === "stated";
      const sentence = sentencesOf(paragraph).find(isDeclared);
      if (!sentence) return [];
      const { claim, reason } = splitReason(sentence);
      const place = placeFieldsOf(entry);
      return {
        ...place,
        title: titleOf(choiceOf(claim)),
        text: clipped(claim, LONGEST_DECISION),
        time: entry.time ?? Date.parse(entry.date),
        isStated: true,
        ...(reason && { rationale: { ...place, text: clipped(capitalised(reason), LONGEST_DECISION) } }),
      };
    }),
  );
}

/** Of a decision that a source makes twice, the later wording stays. */
function withoutRestated(decisions: readonly Decision[]): Decision[] {
  const kept: Decision[] = [];
  for (const decision of decisions) {
    const earlier = kept.findIndex((each) => isRestated(each, decision));
    const [replaced] = earlier >= 0 ? kept.splice(earlier, 1) : [];
    kept.push({ ...decision, rationale: decision.rationale ?? replaced?.rationale });
  }
  return kept;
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

/** Its first clause that says enough. */
function titleOf(choice: string): string {
  // Of a question and its answer, the answer is what must not be cut off.
  const [, question, answer] = /^([^—]+?[?？]) ?(.+)/.exec(choice) ?? [];
  if (question && answer)
    return `${clipped(capitalised(question), LONGEST_HEADING)} ${titleOf(answer)}`.replaceAll("`", "");
  const end = [...choice.matchAll(CLAUSE_END)].find(
    ({ index, 0: mark }) => termsOf(choice.slice(0, index)).size >= (mark === ": " ? 3 : 2),
  );
  return clipped(capitalised(choice.slice(0, end?.index).replaceAll("`", "")), LONGEST_HEADING);
}

function numbersOf(text: string): Set<string> {
  return new Set(text.match(/(?<![\w.])\d+(?:\.\d+)*/g));
}

/** The same decision again, in other words. */
export function isRestated(earlier: Decision, later: Decision): boolean {
  if (!earlier.isStated || !later.isStated) return false;
  const [a, b] = [earlier, later].map(({ text }) => termsOf(choiceOf(text))) as [Set<string>, Set<string>];
  const [before, after] = [numbersOf(earlier.text), numbersOf(later.text)];
  if (before.size > 0 && after.size > 0 && [...after][0] !== [...before][0]) return false;
  if (isReversed(earlier, later)) return false;
  return countShared(a, b) >= Math.max(2, 0.75 * Math.min(a.size, b.size));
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
  if (!earlier.isStated || !later.isStated) return false;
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
