import { countShared, givesCause, substanceOf, termsOf } from "@backtrail/ranking";
import { sentencesByParagraph } from "../prose.js";
import { SHAPING_VERB } from "./grammar.js";
import { claimIn, isOpen, ownSentences, reasonIn, withoutQuotes } from "./own-words.js";
import { asSentence, inContext, type Ruling, ruling, withSubject } from "./ruling.js";
import { isErrand, lacksSubject, statedIn } from "./stated.js";

const OPENING_CHARACTERS = 900;
const AGREES =
  /^(?:agreed|i agree|got it|understood|you['’]re (?:absolutely )?right|good (?:call|idea|point)|(?:that )?makes sense|fair(?: point| enough)?|ye[ps], that['’]s (?:fair|a good \w+))\b[\s.,:!—–-]*/i;
const WILL = /\b(?:I['’]ll|I will|I['’]m going to|let me) (?:now )?(.+)/i;
/** The agent may also repeat the order in full: "Drop `shop watch`." */
const ORDER = new RegExp(`^${SHAPING_VERB} (?:the |\`)`, "i");
const OF_ITSELF = /\b(?:I|[Ll]et me)\b/;
const CONTRAST = /\b(?:instead|rather than|no longer)\b/i;
/** The agent's next step is no choice about the project. */
const OWN_STEP =
  /^(?:\w+ly )?(?:check|look|read|re-?read|verify|inspect|investigate|run|re-?run|ask|wait|stop|pause|answer|explain|focus|try|start|continue|monitor|search|test|debug|fix)\b|^update the (?:\w+ )?(?:notes?|docs|readme)\b/i;
/** How the work is handed on or taken back, before the words that say what it is. */
const HANDLING =
  /^(?:(?:tell|ask) the (?:\w+ )?(?:agent|worker) to |(?:dispatch|delegate) [^:]+: |(?:revert|undo) (?:that|it|this) and (?:instead )?|\w+ (?:it|this|that) (?:back )?so (?:that )?)/i;
const POINTS_BACK = /^\w+ (?:it|this|that|these|those)\b/i;
/** A promise with this many telling words needs none of the prompt's. */
const WHOLE_PROMISE = 5;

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
    const termsIn = (text: string) => termsOf(text.replace(/[_/.]/g, " "));
    const terms = termsIn(claimIn(partial.summary));
    const promises = sentences.map((sentence) => (ORDER.test(sentence) ? sentence : promiseIn(sentence)));
    const at = promises.findIndex((each) => countShared(terms, termsIn(each)) > 0);
    if (at < 0) return [];
    const reason = partial.rationale ?? groundsOf(sentences, at);
    return [completed(partial.summary, promises[at] ?? "", reason)];
  }
  const [first = ""] = sentences;
  const isSummedUp =
    /^agreed ?[—–:]/i.test(opening) && /\b(?:for now|only)\b/.test(first) && !WILL.test(first);
  const at = isSummedUp ? 0 : sentences.findIndex((sentence) => CONTRAST.test(promiseIn(sentence)));
  const sentence = sentences[at] ?? "";
  const choice = isSummedUp ? first : promiseIn(sentence).replace(HANDLING, "");
  if (substanceOf(choice) < 4 || isErrand(withoutQuotes(choice))) return [];
  const next = sentences[at + 1] ?? "";
  const reason = reasonIn(sentence, next) ?? (givesCause(next) && !OF_ITSELF.test(next) ? next : undefined);
  const decision = ruling("decision", "reply", asSentence(choice), reason);
  return [withSubject(decision, ownSentences(prompt).flat())];
}

/** The agent's wording of a choice, with the person's only where it is needed. */
function completed(said: string, promise: string, reason: string | undefined): Ruling {
  const choice = promise.replace(HANDLING, "");
  if (POINTS_BACK.test(choice)) return ruling("decision", "reply", `${said} — ${choice}`, reason);
  if (substanceOf(choice) < WHOLE_PROMISE)
    return ruling("decision", "reply", asSentence(inContext(choice, said)), reason);
  // What the person added to the objection, as in "no fallback, too fiddly", is their reason.
  return ruling("decision", "reply", asSentence(choice), reason ?? /, (.+)/.exec(said)?.[1]);
}

/** Why the agent agrees: the "since" that opens its promise, or what it says of the matter just before. */
function groundsOf(sentences: readonly string[], at: number): string | undefined {
  const before = sentences[at - 1] ?? "";
  const opening = /^(?:since|because|given) [^,]+/i.exec(sentences[at] ?? "")?.[0];
  return opening ?? (substanceOf(before) >= 4 && !OF_ITSELF.test(before) ? before : undefined);
}

/** What follows "I'll", unless that is only the agent's next step. */
function promiseIn(sentence: string): string {
  const promise = WILL.exec(sentence)?.[1] ?? "";
  return OWN_STEP.test(promise) || isOpen(withoutQuotes(promise)) || promise.endsWith(":") ? "" : promise;
}
