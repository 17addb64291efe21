// When a person objects or proposes something, the agent's first words say what was agreed, and why. Its last reply
// only reports the work.
import { countShared, sentencesOf, termsOf } from "@backtrail/ranking";
import type { SourceEntry } from "../source.js";
import { capitalised } from "../text.js";

const AGREES =
  /^(?:agreed|I agree(?: with (?:that|the|your) \w+)?|you(?:['’]re| are) (?:absolutely )?right(?: to \w+(?: \w+){0,2})?|good (?:call|catch|idea|point|addition)|(?:that )?makes sense|fair(?: point| enough)?|(?:ye[ps]|yeah), that['’]s fair|yes(?=[:—]))\s*[.,:;!—–]\s*/i;
const AGREES_WITH = /^I agree with\b/;
/** "I'll change the plan: exports should stay in cents" states the outcome after the narration. */
const AFTER_NARRATION = /^I(?:['’]ll|['’]m| will| am) [^:]+: (?=.*\b(?:should|stays?|becomes?|needs?)\b)/;
const TAKES_BACK =
  /\b(?:let me|I['’]ll|I will|I['’]m going to) (?:revert|undo|roll (?:it|that) back)\b|\bI was wrong\b|\bmy mistake\b/i;
const CONCEDES =
  /^\s*(?:you(?:['’]re| are) (?:absolutely )?right|fair\b|good (?:catch|point)|sorry|I was wrong|my mistake)/i;
const OPENING_CHARACTERS = 1000;

/** What the opening of a reply agrees to, without the words of agreeing. Empty if it agrees to nothing. */
export function agreedIn(opening: string): string {
  const sentences = sentencesOf(opening.replace(AGREES, "")).map(capitalised);
  const outcome = sentences.find((sentence) => AFTER_NARRATION.test(sentence));
  if (outcome) return capitalised(outcome.replace(AFTER_NARRATION, ""));
  return AGREES.test(opening) || AGREES_WITH.test(opening) ? sentences.join(" ") : "";
}

/** Whether the next prompt objects to what a reply says here, and the agent takes it back. */
export function isTakenBack(text: string, [prompt, reply]: readonly SourceEntry[]): boolean {
  if (prompt?.role !== "prompt" || reply?.role !== "reply") return false;
  const [objection = "", answer = ""] = [prompt, reply].map((each) => each.text.slice(0, OPENING_CHARACTERS));
  return (
    CONCEDES.test(answer) &&
    TAKES_BACK.test(answer) &&
    countShared(termsOf(text), termsOf(`${objection} ${answer}`)) >= 3
  );
}
