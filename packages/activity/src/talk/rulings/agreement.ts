import { countShared, substanceOf, termsOf } from "@backtrail/ranking";
import { sentencesByParagraph } from "../prose.js";
import { SHAPING_VERB } from "./grammar.js";
import { claimIn, isOpen, ownSentences, reasonIn, withoutQuotes } from "./own-words.js";
import { type Ruling, ruling, withSubject } from "./ruling.js";
import { isErrand, lacksSubject, statedIn } from "./stated.js";

const OPENING_CHARACTERS = 900;
const AGREES =
  /^(?:agreed|i agree|got it|understood|you['’]re (?:absolutely )?right|good (?:call|idea|point)|(?:that )?makes sense|fair(?: point| enough)?|ye[ps], that['’]s (?:fair|a good \w+))\b[\s.,:!—–-]*/i;
const WILL = /\b(?:I['’]ll|I will|I['’]m going to|let me) (?:now )?(.+)/i;
/** The agent may also repeat the order in full: "Drop `shop watch`." */
const ORDER = new RegExp(`^${SHAPING_VERB} (?:the |\`)`, "i");
const CONTRAST = /\b(?:instead|rather than|no longer)\b/i;
/** The agent's next step is no choice about the project. */
const OWN_STEP =
  /^(?:\w+ly )?(?:check|look|read|re-?read|verify|inspect|investigate|run|re-?run|ask|wait|stop|pause|answer|explain|focus|try|start|continue|monitor|search|test|debug|fix)\b/i;

/**
 * The decision of a prompt, as the reply to it puts it. People object in any words, and often without naming the
 * subject. The agent names it when it says what it will do.
 */
export function decisionOfAgreement(reply: string, prompt: string): Ruling[] {
  const opening = reply.trimStart().slice(0, OPENING_CHARACTERS);
  const stated = statedIn(prompt, false).filter(({ type }) => type === "decision");
  if (!stated.every(lacksSubject) || (stated.length === 0 && !AGREES.test(opening))) return [];
  const sentences = sentencesByParagraph(opening.replace(AGREES, ""))[0]?.slice(0, 3) ?? [];
  const [partial] = stated;
  if (partial) {
    const termsIn = (text: string) => termsOf(text.replace(/[_/]/g, " "));
    const terms = termsIn(claimIn(partial.summary));
    const promise = sentences
      .map((sentence) => (ORDER.test(sentence) ? sentence : promiseIn(sentence)))
      .find((each) => countShared(terms, termsIn(each)) > 0);
    return promise ? [ruling("decision", "reply", `${partial.summary} — ${promise}`, partial.rationale)] : [];
  }
  const [first = ""] = sentences;
  const isSummedUp =
    /^agreed ?[—–:]/i.test(opening) && /\b(?:for now|only)\b/.test(first) && !WILL.test(first);
  const at = isSummedUp ? 0 : sentences.findIndex((sentence) => CONTRAST.test(promiseIn(sentence)));
  const sentence = sentences[at] ?? "";
  const choice = isSummedUp
    ? first
    : promiseIn(sentence).replace(/^(?:revert|undo) (?:that|it|this) and (?:instead )?/i, "");
  if (substanceOf(choice) < 4 || isErrand(withoutQuotes(choice))) return [];
  const decision = ruling("decision", "reply", choice, reasonIn(sentence, sentences[at + 1]));
  return [withSubject(decision, ownSentences(prompt).flat())];
}

/** What follows "I'll", unless that is only the agent's next step. */
function promiseIn(sentence: string): string {
  const promise = WILL.exec(sentence)?.[1] ?? "";
  return OWN_STEP.test(promise) || isOpen(withoutQuotes(promise)) || promise.endsWith(":") ? "" : promise;
}
