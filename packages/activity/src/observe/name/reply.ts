// Picks the sentence of a reply that tells what was done, found or intended.

import { statementsOf } from "../../talk/prose.js";
import { plainTitle, specificityOf } from "../../talk/topics.js";

/** A reply says what it did at its start, or in the list of changes right below. */
export const OPENING_SENTENCES = 4;
const MOST_SENTENCES = 12;
const ACKNOWLEDGEMENT =
  /^(?:done|yes|yeah|yep|no|ok(?:ay)?|all (?:done|set)|perfect|great|confirmed|found it)\s*(?:[,:—–]|- )\s*/i;
const SPEAKER = /^(?:I(?:['’]ve| have)? )?(?:successfully |now |also |just )?/i;
/** A verb in the past tense with its object, as in "Removed the lock". Chinese marks a finished act with 已 or 了. */
const REPORT =
  /^(?:(?!need|based|expected|related|unrelated|agreed|confirmed|verified|validated|tested|blocked|failed|used)[a-z]{2,}ed|built|made|wrote|rewrote|ran|split|put|set|took|sent|found|kept) (?!(?:is|are|was|as|by|in|from|it|them|that|this|those|several|to)\b)\S|^(?:已|[^，。]{1,4}了)/i;
/** Talk of what comes next, of the reader, of the checks, or of something that the sentence does not name. */
const NO_FINDING =
  /^(?:now|or|maybe|let|I|you|your|here|everything|all|both|it|its|that|this(?! is a)|these|those|they|there(?! (?:is|are)\b|['’]s)|yes|no|not|so|but|and|also|if|then|good|want|we|think|because|understood|more|note|are|is)\b|^[^,.]{1,25}: |\bI['’](?:ll|m)\b|[:?：？]$/i;
const LIST_ITEM = /^[ \t]*(?:[-*]|\d+\.) /m;
/** A last word that waits for the list or the code below it. */
const DANGLING =
  / (?:is|are|was|were|has|have|shows?|this|these|as|via|with|by|to|for|from|in|at|that|like|\w+(?:ing|ly))[:：]$/;
const FILE_LABEL = /^\S+\.\w+(?::\d+)?(?: \([^)]*\))? ?[:—–-] /;
const ANSWER_LABEL =
  /^(?:short (?:answer|version)|tl;?dr|summary|root cause|problem|confirmed|result|answer|the (?:\w+ )?(?:issue|problem|fix|answer)(?: is| was)?): /i;
/** What leads to the change itself, as in "The fix is simple: changed the flag". */
const FIX_LABEL = /^(?:the )?(?:fix|solution)\b[^:—]{0,100}(?::| —) /i;
const FIX = /^(?:the fix (?:is|was) (?:to \w+|\w+ing)|fixed by \w+ing|(?:changed|switched|renamed) to) /i;
const RESULT = /\b(?:now|no longer) \w|^(?!when\b).*\b(?:is|are|has been|have been) (?:\w+ed|gone)\b/i;
/** Chinese verbs of editing, which have no tense. */
const EDITS = /新增|加入|加上|移除|刪除|删除|改(?:成|為|为|用)/;
const CHECKS = /\b(?:tests?|lint|typecheck|checks|CI)\b.*\b(?:pass\w*|clean|green)\b/i;
const AIM =
  /^(?:\w+\s?[,—] ?)?(?:I['’](?:ll|m going to)|I will|let me) (?:now |first )?(?!\w+ (?:it|this|that)\b|(?:use|stay|capture|let)\b)([^,;:]+)/i;
const EDITING =
  /^I['’]m (?:now |also )?((?:add|remov|chang|replac|renam|mov|delet|apply|updat|tighten|rewrit|switch|drop|fix|writ|mak)ing (?!(?:it|this|that)\b).+)/i;
const UNDER_WAY = /\b(?:I['’](?:m (?:\w+ )?\w+ing|ll)|let me(?! know))\b/i;

/** The first sentences of a reply, as plain text. */
export function sentencesIn(reply: string): string[] {
  return statementsOf(reply)
    .slice(0, MOST_SENTENCES)
    .map((sentence) => plainTitle(sentence.replace(FIX_LABEL, "")).replace(ACKNOWLEDGEMENT, ""));
}

/** The first sentence that reports an act, in at least so many telling words. */
export function reportIn(sentences: readonly string[], words: number): string | undefined {
  const report = sentences
    .map((sentence) => sentence.replace(FILE_LABEL, "").replace(SPEAKER, ""))
    .find(
      (sentence) => REPORT.test(sentence) && specificityOf(sentence) >= words && !/[?？]$/.test(sentence),
    );
  return report && capitalized(withoutColon(report));
}

/** The first sentence that tells what an edit did: as a fix, as how things work now, or while it was being made. */
export function changeIn(sentences: readonly string[]): string | undefined {
  for (const sentence of sentences) {
    const said = sentence.replace(ANSWER_LABEL, "").replace(FILE_LABEL, "");
    const editing = EDITING.exec(said)?.[1];
    const isResult = RESULT.test(said) && !CHECKS.test(said) && !NO_FINDING.test(withoutColon(said));
    if ((editing || isResult || FIX.test(said) || EDITS.test(said)) && specificityOf(said) >= 4)
      return withoutColon(editing ?? said);
  }
  return undefined;
}

/** The opening sentences above any list, since an item means little without the line that leads to it. */
export function proseIn(reply: string): string[] {
  return sentencesIn(reply.split(LIST_ITEM, 1)[0] ?? "").slice(0, OPENING_SENTENCES);
}

/** The statements of fact, in at least so many telling words. */
export function findingsIn(sentences: readonly string[], words: number): string[] {
  return sentences
    .map((sentence) => sentence.replace(ANSWER_LABEL, ""))
    .map((sentence) => (sentence.length > 45 && !DANGLING.test(sentence) ? withoutColon(sentence) : sentence))
    .filter((sentence) => !NO_FINDING.test(sentence) && specificityOf(sentence) >= words);
}

/** What the agent said that it would do. */
export function aimIn(sentences: readonly string[]): string | undefined {
  return sentences.map((sentence) => AIM.exec(sentence)?.[1] ?? "").find((aim) => specificityOf(aim) >= 3);
}

/** Whether a turn ended in the middle of its work, so that its last words are no answer. */
export function isUnfinished(sentences: readonly string[]): boolean {
  return (
    sentences.length === 0 ||
    (sentences.length <= OPENING_SENTENCES && sentences.some((sentence) => UNDER_WAY.test(sentence)))
  );
}

function withoutColon(sentence: string): string {
  return sentence.replace(DANGLING, "").replace(/[:：]$/, "");
}

/** An identifier keeps its case. */
export function capitalized(sentence: string): string {
  return sentence.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}
