import { countShared, sentencesOf, substanceOf, termsOf } from "@backtrail/ranking";
import { plainText, splitBlocks } from "../markdown/parse.js";
import { isProse } from "../markdown/sections.js";
import type { Place, SourceEntry } from "../source.js";
import { clipped, givesReason, statesReason } from "../text.js";
import { agreedIn, isTakenBack } from "./agreement.js";

/** Words of a source, with their place. */
export interface Quote extends Place {
  text: string;
  /** The prompt that it answers, where it would be unclear without. */
  asked?: string;
  /** It says how things are to be, and the agent said it in agreeing with the person. */
  isAgreed?: boolean;
  /** How much it is likely to teach. */
  worth: number;
}

const LONGEST_QUOTE = 600;
const LONGEST_PROMPT = 200;
/** Of a longer message, only the start and the end are looked at. */
const LONGEST_MESSAGE = 12_000;

/** An agent's narration and pleasantries, which tell a later reader nothing. */
const CHATTER =
  /^(?:let me|let's|now (?:let|I)|I(?:'ll|’ll| will|'m|’m| am| need to| can| see| don't| apologi[sz]e)|(?:would|do) you|want me|(?:shall|should) I|if you(?:'d|’d| want| like| would)|you(?:'re|’re| are) (?:\w+ )?right|good (?:catch|question|point|call)|feel free|sorry|hello|hi|hey|thanks?)\b/i;
const INTERJECTION =
  /^(?:perfect|great|excellent|done|good|sure|ok(?:ay)?|understood|got it|committed|fixed|(?:I )?agreed?|all (?:done|clean|good|green|passing))[.!]$/i;
/** How the work stood on that day: runs, pushes and reviews. It is out of date a day later. */
const STATUS =
  /^(?:committed|pushed)\b|\b(?:(?:committed|pushed)(?! (?:the|a|an) )|uncommitted|unstaged|(?:tests?|checks?|lint\w*|builds?|CI|suites?|typecheck\w*)\b[^.]{0,25}\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed\w*)|\d+ (?:pass|fail)\w*|pre-existing|still (?:running|pending|open|in progress)|(?:was|is|are|been) merged|here(?:'s|’s| is) (?:a |the )?(?:summary|what))\b|\bPRs? ?#\d|\/pull\/\d|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b|AI-generated/i;
/** An agent's praise of its own work says nothing that the next reader can use. */
const PRAISE =
  /\b(?:comprehensive|professional|robust|seamless\w*|elegant|maintainable|user-friendly|modern|best practices|as expected|ready (?:for|to)|exactly what|significantly|valuable)\b/gi;
/** The state of a machine, a branch or a job, and what the agent did or the reader should do about it just then. */
const PASSING =
  /\bI(?:['’](?:ll|m|ve)| (?:will|am|have|did|also|ran|left|used|checked|reviewed|verified|couldn['’]t|could not))\b|\b(?:you['’]ll need|go ahead|try (?:it|again)|right now|(?:re)?started on|restarted|PID|untracked|working tree|background (?:task|job)|rebas(?:e|ed|ing)|spawn(?:ed)? (?:\w+ )?(?:workers?|agents?)|what I['’]d suggest next|the immediate|(?:is|are) (?:still )?active|next steps?|what I['’]d do)\b|^(?:your|addressed|validated|verified|verification)\b|origin\/|\/tmp\/|localhost:/i;
/** An opening on the state of a ticket or a review. */
const TRACKING =
  /^#\d|^[^.]*(?:#\d+\b[^.]*\b(?:stale|merge candidate)|\bclos\w+ (?:#\d|it after)|\b(?:keep open|mergeable|now tracks|captured as)\b)/i;
/** The agent's account of its own steps. */
const OWN_STEP =
  /^(?:yes, )?(?:I (?:made|sent|updated|confirmed)|using `[\w-]+` because|current \w+ status)\b|^(?:implemented|what changed):/i;
/** Words of handling the work. A text with one of them is kept only for the reason that it gives. */
const OPERATING =
  /^(?:implemented|changes made|fixed|updated|added)\b|\b(?:branch(?:ed)?|merge[ds]?|push(?:es)?|PRs?|pull request|commits?|worktree|review(?:ed|s)?|finished|task|verif(?:ied|ication)|summary|no (?:issues|findings))\b/i;
/** A report of edits. Its "instead of" compares two versions of the code, and gives no reason. */
const REPORT = /^(?:implemented|change[ds]|fixed|updated|added|removed)\b|\bforce-pushed\b/i;
const MOMENT = /\b(?:is|are) (?:now )?(?:running|up|alive|flowing)\b/i;
/** A prompt that reports a fault asks for its cause. */
const TROUBLE =
  /\b(?:fail\w*|errors?|crash\w*|broken?|wrong|blank|stuck|slow|hangs?|times? out|[45]0\d|429)\b/i;
const REQUEST = /\b(?:(?:can|could|would|will) you|do you want|please)\b/i;
const QUESTION = /[?？]|(?:^|\. )(?:(?:so|also|and|but|ok|then),? )*(?:why|what|how|which|does|is|should)\b/i;
const PRESCRIBES = /\b(?:should|must|keep|stays?|becomes?|needs?|better)\b/i;
const ITEM = /^\s*(?:[-*+]|\d+[.)]) /;
/** A sentence that leans on the one before it. */
const LEANING =
  /^(?:this|that|these|those|it|they|so|but|because|since|reason(?:ing)?|why|otherwise|instead)\b/i;

/** The rest of a sentence that a code block cut in two, or a remark on what only the code block showed. */
const SEVERED =
  /^(?:(?:may|will|would|should|is|are|was|and|or|but|which|to|with|then|because|instead|rather|[a-z]{3,}ing) |(?:That|This|Then) (?:\S+ ){0,10}\S+$)/;

/** The paragraphs and list items of a text, without markup, code blocks and tables. */
export function paragraphsOf(markdown: string): string[] {
  return blocksOf(markdown).flatMap(({ text }) => text || []);
}

/** A block that is no prose has no text. */
function blocksOf(markdown: string): { text: string; isItem: boolean }[] {
  const half = LONGEST_MESSAGE / 2;
  const blocks = splitBlocks(markdown).map(({ text }) =>
    isProse(text) && !/^\s*[|<{[]|```|\n {4}(?![-*+] )/.test(text) ? text : "",
  );
  let length = 0;
  const total = blocks.reduce((sum, text) => sum + text.length, 0);
  return blocks.map((text) => {
    const isMiddle = length > half && total - length - text.length > half;
    length += text.length;
    const plain = isMiddle || !text ? "" : plainText(withoutSublist(text.slice(0, half)));
    return { text: plain.replace(/^(?:\p{So}|\ufe0f|\s)+/u, ""), isItem: ITEM.test(text) };
  });
}

function withoutSublist(block: string): string {
  return block.replace(/\n\s+(?:[-*+]|\d+\.) .*/s, "");
}

/**
 * The stretches of a text that can be read alone. A paragraph goes with the list that it announces, and with the
 * paragraphs that lean on it.
 */
function stretchesOf(markdown: string): string[] {
  const stretches: string[] = [];
  let [isListing, isAdjacent] = [false, false];
  for (const { text, isItem } of blocksOf(markdown)) {
    const last = stretches.at(-1) ?? "";
    const goesOn = isItem
      ? isListing
      : last.length < 100
        ? isAdjacent || LEANING.test(text)
        : LEANING.test(text);
    if (text && last && goesOn && last.length + text.length < LONGEST_QUOTE) {
      const joint = !isAdjacent ? " … " : /[.!?:;。：]["”]?$/.test(last) ? " " : isItem ? "; " : ". ";
      stretches[stretches.length - 1] = last + joint + text;
    } else if (text) stretches.push(text);
    if (!isItem) isListing = /[:：]$/.test(text);
    isAdjacent = text !== "";
  }
  return stretches;
}

/** The first run of whole sentences that says something lasting. */
export function gistOf(stretch: string): string {
  const kept: string[] = [];
  for (const sentence of sentencesOf(stretch)) {
    const isIdle =
      CHATTER.test(sentence) ||
      INTERJECTION.test(sentence) ||
      STATUS.test(sentence) ||
      (kept.length === 0 && MOMENT.test(sentence)) ||
      /[?？]$/.test(sentence);
    if (kept.length > 0 && (isIdle || kept.join(" ").length + sentence.length > LONGEST_QUOTE)) break;
    if (!isIdle) kept.push(sentence);
  }
  // What a last colon announces is code or a table, which is not quoted.
  if (/[:：]$/.test(kept.at(-1) ?? "") && !givesReason(kept.at(-1) ?? "")) kept.pop();
  return clipped(kept.join(" ").replace(/[:：]$/, " …"), LONGEST_QUOTE);
}

export function placeFieldsOf({ ref, date, label }: Place): Place {
  return { ref, date, label };
}

/** What a source explains: answers to questions, reasons and causes, and what its author marked as a finding. */
export function quotesIn(entries: readonly SourceEntry[]): Quote[] {
  let prompt: SourceEntry | undefined;
  return entries.flatMap((entry, at) => {
    if (entry.role === "prompt") prompt = entry;
    if (entry.role === "prompt" || entry.role === "open") return [];
    const asked = entry.role === "reply" && prompt ? askedIn(prompt) : undefined;
    // Of an agent's replies to one prompt, only the last says how things stand.
    if (entry.role === "reply" && entries[at + 1]?.role === "reply")
      return entries[at - 1] === prompt ? agreementOf(entry, asked) : [];
    const next = entries.slice(at + 1, at + 3);
    return quotesOf(entry, asked, prompt === entries[0]).filter(({ text }) => !isTakenBack(text, next));
  });
}

function agreementOf(reply: SourceEntry, asked: string | undefined): Quote[] {
  const text = gistOf(agreedIn(paragraphsOf(reply.text.slice(0, 2 * LONGEST_QUOTE))[0] ?? ""));
  if (isBrief(text) || [PASSING, TRACKING, OPERATING].some((form) => form.test(text))) return [];
  return [
    { ...placeFieldsOf(reply), text, ...(asked && { asked }), isAgreed: PRESCRIBES.test(text), worth: 3.5 },
  ];
}

function quotesOf(entry: SourceEntry, asked: string | undefined, isOpening: boolean): Quote[] {
  const isMarked = entry.role === "finding";
  const isAnswer = asked !== undefined && QUESTION.test(asked) && !REQUEST.test(asked);
  const isTrouble = TROUBLE.test(asked ?? "");
  const subject = termsOf(asked ?? "");
  let isFirst = true;
  const quotes = stretchesOf(entry.text).flatMap((stretch, at): Quote[] => {
    const text = gistOf(stretch);
    const substance = weightOf(text);
    const isSentence = /[.!。…]["”)`]?$/.test(text);
    if (substance < (isMarked ? 2 : isSentence ? 4 : 8)) return [];
    if (entry.role === "reply" && (TRACKING.test(text) || OWN_STEP.test(text))) return [];
    const isScrap = isBrief(text) && !/\bbecause\b.*\.$/.test(text);
    const isInside = at > 0 || !stretch.startsWith(text.slice(0, 20));
    if (isInside && entry.role === "reply" && (SEVERED.test(text) || isScrap)) return [];
    // All that it had to say was in the code that it announces.
    if (text.endsWith(" …") && sentencesOf(text).length === 1) return [];
    if (entry.role === "reply" && REPORT.test(text) && !statesReason(text)) return [];
    const isLead = isFirst && at < 3 && entry.role !== "plan";
    isFirst = false;
    const isReason = isLead || isAnswer || entry.role === "plan" ? givesReason(text) : statesReason(text);
    // A list of changes says what was done, and a reason in a late item is about a detail.
    if (
      entry.role === "reply" &&
      entry.files &&
      !isLead &&
      !statesReason(sentencesOf(text).slice(0, 2).join(" ").slice(0, 300))
    )
      return [];
    const isResult =
      isSentence && substance >= 6 && (isOpening || isTrouble || Boolean(entry.commits?.length));
    if (!(isMarked || isReason || entry.role === "text" || (isLead && (isAnswer || isResult)))) return [];
    if (
      entry.role === "reply" &&
      (PASSING.test(text) || (!isReason && (PASSING.test(asked ?? "") || OPERATING.test(text))))
    )
      return [];
    const worth =
      Math.min(substance, 16) / 16 +
      (isReason ? 1.5 : 0) +
      (isLead ? 0.5 : 0) +
      (isAnswer ? 1 : 0) +
      (isMarked ? 3 : -(text.match(PRAISE)?.length ?? 0));
    // A reply to several questions, or one with an aside, has passages that answer something else.
    const isOnIt = at === 0 || subject.size < 4 || countShared(subject, termsOf(text)) > 0;
    const context = asked &&
      ((isAnswer && isOnIt) || (!isAnswer && isLead && (isOpening || isTrouble))) && { asked };
    return worth > 0.5 ? [{ ...placeFieldsOf(entry), text, ...context, worth }] : [];
  });
  return best(quotes, entry.role === "plan" ? 5 : 3);
}

/** The first two stretches of a reply that speak of a decision, as one quotation. */
export function quoteOn(reply: SourceEntry, decision: string): Quote | undefined {
  const terms = termsOf(decision);
  const isOnIt = (text: string) => {
    const own = termsOf(text);
    const shared = countShared(terms, own);
    return shared >= Math.min(2, terms.size / 4) && shared < own.size;
  };
  const gists = stretchesOf(reply.text)
    .slice(0, 5)
    .map(gistOf)
    .filter((text) => text && isOnIt(text) && !PASSING.test(text));
  const text = clipped(gists.slice(0, 2).join(" … "), LONGEST_QUOTE);
  // After work, a reply mostly reports it.
  const isTelling = weightOf(text) >= 4 && (reply.files ? statesReason(text) : !OPERATING.test(text));
  return isTelling ? { ...placeFieldsOf(reply), text, worth: 0 } : undefined;
}

/** Too short to be understood without the rest of its reply. */
function isBrief(text: string): boolean {
  return weightOf(text.replace(/`[^`]*`/g, "`")) < 7;
}

/** A name in code or a number tells as much as one more word. */
function weightOf(text: string): number {
  return substanceOf(text) + (/[`\d]/.test(text) ? 1 : 0);
}

/** The prompt to quote before a reply, if it is short and more than an "ok". Of a longer one, its questions. */
function askedIn(prompt: SourceEntry): string | undefined {
  const whole = prompt.text.length <= 3 * LONGEST_PROMPT ? paragraphsOf(prompt.text).join(" ") : "";
  const questions = sentencesOf(whole).filter((sentence) => QUESTION.test(sentence));
  const text = whole.length > LONGEST_PROMPT ? questions.join(" ") : whole;
  return text.length > (QUESTION.test(text) ? 15 : 30) && text.length <= LONGEST_PROMPT ? text : undefined;
}

/** Those with the highest `worth`, in their original order. */
export function best<Item extends { worth: number }>(items: readonly Item[], count: number): Item[] {
  const kept = new Set(items.toSorted((a, b) => b.worth - a.worth).slice(0, count));
  return items.filter((item) => kept.has(item));
}
