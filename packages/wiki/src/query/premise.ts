import { sentencesOf } from "@backtrail/ranking";
import { shareIn, type WeighedClause } from "./weights.js";

const ASKS_GIVING_UP =
  /\b(?:we|you|I|they) (?:remove|drop|abandon|retire|scrap|stop using|get rid of)|\b(?:removed|dropped|abandoned|retired|scrapped)\W*$/i;
const GIVES_UP =
  /\b(?:remov|drop|abandon|delet|retir|deprecat|scrap|stop|replac|revert|(?:switch|migrat|mov)\w* [^.]{0,40}?\b(?:from|off)\b|rid of|instead of|rather than|no longer|no need)|(?:not|n['’]t)\b.{0,15}\b(?:need|use|want)/i;
/** Less than half, since "the watch command" is mostly called "watch". */
const OF_SUBJECT = 0.4;

/**
 * "Why did we drop X?" takes for granted that X was dropped. Any passage about X holds most of its words, so one of its
 * sentences must also say that X was given up.
 */
export function bearsOut(question: string, weighed: readonly WeighedClause[], text: string): boolean {
  if (!ASKS_GIVING_UP.test(question)) return true;
  const subject = weighed.filter(({ substring }) => !GIVES_UP.test(substring));
  const whole = subject.reduce((sum, { weight }) => sum + weight, 0);
  return sentencesOf(text).some(
    (each) => GIVES_UP.test(each) && shareIn(subject, each) >= whole * OF_SUBJECT,
  );
}
