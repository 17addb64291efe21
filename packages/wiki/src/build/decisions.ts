import { clipped, oneLine } from "../markdown/inline.js";
import type { Place, SourceEntry } from "../source.js";
import { CAUSE, paragraphsOf, placeOf } from "./quotes.js";
import { capitalised, pairsOf, sentencesOf, shared, termsOf, wordsOf } from "./words.js";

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

const WE = String.raw`(?:we|I)(?:['’]ve| have)?(?: \w+ly| also| now)?`;
/** Each ends where the choice itself begins. */
const STATED = new RegExp(
  [
    String.raw`^(?:(?:so|then|ok(?:ay)?|in the end),? )?${WE} (?:decided(?: to| on| that)?|chose(?: to)?|settled on|agreed (?:to|on|that)|opted (?:for|to)|went with|standardi[sz]ed on|(?=switched (?:\w+ ){0,3}(?:to|from) |reverted ))`,
    "^(?:(?:so|then|ok(?:ay)?),? )?(?:we(?:['’]ll| will)?|let['’]s|we(?:['’]re| are)) (?:go|going|stick|sticking) with ",
    "^(?:(?:final|design|key) )?decision(?: is| was)?: ",
    "^(?:the rule )?(?:from now on|going forward)[,:]? ",
  ].join("|"),
  "i",
);
const PROPOSED = /^(?:I(?: would|['’]d)? (?:recommend|suggest|propose)|my recommendation is(?: to)?) /i;
/** A user's choice of one way over another. It counts once its turn has changed a file. */
const DIRECTED =
  /^(?:.{0,60}\bso |(?:then|ok(?:ay)?|no|actually|also),? )?(?:(?:let['’]s|we(?:['’]ll| will| should)) |(?:please )?(?=use |keep |switch ))(?=.*\b(?:instead|rather than)\b)/i;
const ASSENT =
  /^(?:ok(?:ay)?|yes|yep|yeah|sure|agreed|alright|go(?: ahead)?|do (?:it|that)|implement it|sounds (?:good|right)|lgtm)\b[\w ,.!]{0,20}$/i;
const UNDECIDED = /\?$|\b(?:whether|not yet|nothing yet)\b/i;
const REASON = /,? (because\b.*)$/i;
const LONGEST_DECISION = 400;

/** What a source says was decided: marked as such, stated, proposed and accepted, or asked for and done. */
export function decisionsIn(entries: readonly SourceEntry[]): Decision[] {
  const paragraphs = entries.map((entry) => paragraphsOf(entry.text).map(sentencesOf));
  const changed = new Set(entries.flatMap(({ label, files }) => (files?.length ? label : [])));
  const decisions: Decision[] = [];
  for (const [at, entry] of entries.entries()) {
    if (entry.symptom !== undefined) {
      decisions.push(diagnosisOf(entry, entry.symptom));
      continue;
    }
    const next = entries[at + 1];
    const isAccepted = entry.role === "reply" && next?.role === "prompt" && ASSENT.test(next.text.trim());
    const isCarriedOut = entry.role === "prompt" && changed.has(entry.label);
    const patterns = [STATED, ...(isAccepted ? [PROPOSED] : []), ...(isCarriedOut ? [DIRECTED] : [])];
    for (const sentences of paragraphs[at] ?? []) {
      const found = sentences.findIndex(
        (each) => entry.role === "decision" || patterns.some((pattern) => pattern.test(each)),
      );
      const sentence = sentences[found];
      if (!sentence || /:$/.test(sentence)) continue;
      if (entry.role !== "decision" && UNDECIDED.test(sentence)) continue;
      const opening = patterns.find((pattern) => pattern.test(sentence)) ?? PROPOSED;
      const choice = sentence.replace(opening, "").replace(REASON, "").trim();
      if (termsOf(choice).size < (entry.role === "decision" ? 1 : 2)) continue;
      const isProposal = entry.role !== "decision" && opening === PROPOSED;
      const reason = REASON.exec(sentence)?.[1] ?? reasonAmong(sentences, found, isProposal);

      const decision: Decision = {
        ...placeOf(entry),
        title: titleOf(choice),
        text: clipped(sentence.replace(REASON, "."), LONGEST_DECISION),
        time: entry.time ?? Date.parse(entry.date),
        ...(reason && {
          rationale: { ...placeOf(entry), text: clipped(capitalised(reason), LONGEST_DECISION) },
        }),
        ...(isProposal && next && { accepted: { ...placeOf(next), text: next.text.trim() } }),
      };
      const earlier = decisions.findIndex((each) => isRestated(each, decision));
      decision.rationale ??= decisions[earlier]?.rationale ?? earlierReason(entries, paragraphs, at, choice);
      if (earlier >= 0) decisions.splice(earlier, 1);
      decisions.push(decision);
    }
  }
  return decisions;
}

function diagnosisOf(entry: SourceEntry, symptom: string): Decision {
  const { outcome } = entry;
  return {
    ...placeOf(entry),
    title: clipped(`${capitalised(outcome?.verdict ?? "untested")} diagnosis: ${oneLine(symptom)}`, 100),
    text: clipped(oneLine(entry.text), LONGEST_DECISION),
    time: entry.time ?? Date.parse(entry.date),
    symptom: clipped(oneLine(symptom), LONGEST_DECISION),
    ...(outcome && {
      outcome: { ...outcome, evidence: clipped(oneLine(outcome.evidence), LONGEST_DECISION) },
    }),
  };
}

/** A proposal is followed by its case. After a plain statement, only a sentence that gives a cause counts. */
function reasonAmong(sentences: readonly string[], at: number, isProposal: boolean): string | undefined {
  const [own = "", next] = sentences.slice(at);
  if (CAUSE.test(own) || !next || /[?:]$/.test(next)) return undefined;
  return CAUSE.test(next) || (isProposal && /^(?:it|that|this)\b/i.test(next)) ? next : undefined;
}

/** The sentence of the last two turns that recommended this, or gave a cause for it. */
function earlierReason(
  entries: readonly SourceEntry[],
  paragraphs: readonly string[][][],
  at: number,
  choice: string,
): Decision["rationale"] {
  if (CAUSE.test(choice)) return undefined;
  const terms = termsOf(choice);
  for (let index = at - 1; index >= Math.max(at - 4, 0); index--) {
    const entry = entries[index];
    const text = paragraphs[index]
      ?.flat()
      .find((each) => (CAUSE.test(each) || PROPOSED.test(each)) && shared(termsOf(each), terms) >= 2);
    if (text && entry?.role === "reply") return { ...placeOf(entry), text: clipped(text, LONGEST_DECISION) };
  }
  return undefined;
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
  const [a, b] = [earlier, later].map(({ text }) =>
    termsOf(text.replace(STATED, "").replace(PROPOSED, "")),
  ) as [Set<string>, Set<string>];
  const [before, after] = [numbersOf(earlier.text), numbersOf(later.text)];
  if (before.size > 0 && after.size > 0 && [...after][0] !== [...before][0]) return false;
  if (isReversed(earlier, later)) return false;
  return shared(a, b) >= (earlier.accepted ? 2 : Math.max(2, 0.75 * Math.min(a.size, b.size)));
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
    chosen: termsOf(text.replace(STATED, "").replace(PROPOSED, "").replace(REJECTION, ",")),
  };
}

function isReversed(earlier: Decision, later: Decision): boolean {
  const { chosen } = sidesOf(earlier);
  return sidesOf(later).rejected.some((object) => shared(object, chosen) > object.size / 2);
}

/** Whether the later one turns down what the earlier took up, or gives the same subject another value. */
export function supersedes(later: Decision, earlier: Decision): boolean {
  if (earlier.symptom !== undefined || later.symptom !== undefined) return false;
  if (isReversed(earlier, later)) return true;
  if (isRestated(earlier, later)) return false;
  if (REVERSAL.test(later.text) && shared(pairsIn(earlier), pairsIn(later)) > 0) return true;
  const values = valuesIn(earlier);
  return [...valuesIn(later)].some(([subject, value]) => (values.get(subject) ?? value) !== value);
}

function pairsIn({ text }: Decision): Set<string> {
  return pairsOf(wordsOf(text.replace(STATED, "").replace(PROPOSED, "")));
}

/** Such as `retri limit` and 8, from "a retry limit of 8". In "from 8 back to 3", the value is 3. */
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
