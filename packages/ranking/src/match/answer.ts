import type { Span } from "./literal.js";

/** The most that {@link answerValue} gives or takes. It is well below the weight of one word of a query. */
export const MOST_ANSWER_VALUE = 0.3;
/** How far a sentence is followed on either side of a match. */
const REACH = 200;

const SENTENCE_END = /[.!?](?=\s|$)|[。！？\n]/;
const LAST_SENTENCE_START = /^.*(?:[.!?]\s|[。！？\n])/s;
const EXPLAINS =
  /\b(?:because|since|so that|due to|caused?|reason|instead of|rather than|to avoid|fixed|decided|chose|turned out|the (?:fix|issue|problem) (?:is|was))\b|因为|因為|原因/i;
const ANNOUNCES = /\b(?:let me|let['’]s|I['’]ll|I will|I['’]m (?:going to|checking|looking))\b/i;

/** How much the sentence around a match sounds like an answer: it gives a reason or an outcome, and neither asks nor announces. */
export function answerValue(text: string, { start, end }: Span): number {
  const before = text.slice(Math.max(0, start - REACH), start).replace(LAST_SENTENCE_START, "");
  const after = text.slice(end, end + REACH);
  const ending = SENTENCE_END.exec(after);
  const sentence = before + text.slice(start, Math.min(end, start + REACH)) + after.slice(0, ending?.index);
  if (/[?？]/.test(ending?.[0] ?? "") || ANNOUNCES.test(sentence)) return -MOST_ANSWER_VALUE;
  return EXPLAINS.test(sentence) ? MOST_ANSWER_VALUE : 0;
}
