// A "why" wants a reason, and not only a passage on its subject.
import { DECISIONS } from "../pages/names.js";
import { givesReason, statesReason } from "../text.js";
import { type PagePassage, QUOTED_ANSWER } from "./passages.js";
import { shareIn, type WeighedClause } from "./weights.js";

/** A passage that names no reason must hold this many times the threshold to answer a "why". */
const WITHOUT_REASON = 1.2;
/** Less will do for a stated reason that names the subject word for word: the asker says the rest in words of their own. */
const NAMED_SUBJECT = 0.85;
/** For a "why", what a passage counts for that only suggests a reason. */
const SUGGESTED = 0.5;
/** And one whose author marked its reason as such. */
const LABELLED = 1.4;
/** The least of a "why" that a decision must hold before its reason begins. */
const ON_SUBJECT = 0.25;
/** The least weight of a word that tells what a question is about, and how many of them a short question has. */
const TELLING = 0.1;
const SHORT_QUESTION = 3;
export const ASKS_WHY = /\b(?:why|reasons?|rationale|how come)\b|為什麼|为什么/i;
const LISTS_RULINGS = / (?:Decisions|Rules)$/;

/**
 * Whether a passage can tell why. A decision or a rule without its reason only repeats the question, and a quotation
 * whose prompt alone holds the question's words answers something else. So does a decision whose reason alone holds them.
 *
 * @param lacking - The words that neither the passage nor its source holds.
 */
export function explains(
  weighed: readonly WeighedClause[],
  { page, text, headings }: PagePassage,
  lacking: readonly WeighedClause[],
): boolean {
  const [, asked, said = text] = QUOTED_ANSWER.exec(text) ?? [];
  if (page === DECISIONS || LISTS_RULINGS.test(headings))
    return reasonPrior(text) >= SUGGESTED && subjectIn(weighed, text) >= ON_SUBJECT;
  // In a short question, each word is needed to tell one matter from another.
  const telling = weighed.filter(({ weight }) => weight >= TELLING);
  if (telling.length <= SHORT_QUESTION && telling.some((each) => lacking.includes(each))) return false;
  return asked === undefined || ASKS_WHY.test(asked) || givesReason(said) || shareIn(weighed, said) > 0;
}

/** How much of a question the thing that a passage explains holds, apart from the reason that follows it. */
function subjectIn(weighed: readonly WeighedClause[], text: string): number {
  return shareIn(weighed, text.split(/ (?:Rationale|Reply|Why): /, 1)[0] ?? "");
}

/** How many times the threshold a passage must hold to answer a "why". */
export function demandOf(text: string, phrases: number): number {
  const prior = reasonPrior(text);
  return prior < SUGGESTED ? WITHOUT_REASON : prior === LABELLED && phrases >= 2 ? NAMED_SUBJECT : 1;
}

function reasonPrior(text: string): number {
  if (/\b(?:Rationale|Reason(?:ing)?|Why): /.test(text)) return LABELLED;
  return statesReason(text) ? 1 : givesReason(text) || / (?:Reply:|→) /.test(text) ? SUGGESTED : 0.3;
}

/** What a passage counts for in the ranking, by how plainly it gives a reason, and for what. */
export function fitOf(weighed: readonly WeighedClause[], text: string): number {
  return reasonPrior(text) * (1 + subjectIn(weighed, text));
}
