// What a page shows first, out of all that there is to quote.
import { sentencesOf } from "@backtrail/ranking";
import { statesReason } from "../text.js";
import { groupByKeys } from "./groups.js";
import type { Notes } from "./notes.js";
import { filesOf, type Logged } from "./outline.js";
import { best, type Quote } from "./quotes.js";

/** A page lists this many decisions. The log has all. */
export const MOST_DECISIONS = 12;
const MOST_WITHOUT_REASON = 5;
/** One long session of questions and answers must not fill a page. */
const MOST_OF_A_SOURCE = 2;
/** A decision whose work changed this many files shaped the project. */
const MANY_FILES = 8;
const REPAIR = /^(?:bug ?)?fix\b/i;
const NAMES_CAUSE =
  /\b(?:root causes?|(?:the|two|three|likely) (?:causes?|reason)|caused by|(?:happen|fail|break)\w* (?:\w+ )?because|due to|the (?:bug|problem|issue) (?:is|was))\b|根因/i;
/** Why one run of the checks or one review went as it did says little about the project. */
const OF_CHECKS = /\b(?:CI|PRs?|jobs?|lint\w*|clippy|tests?|e2e|review\w*|feedback|comments?|branch)\b/i;

const hasReason = ({ rationale, reply }: Logged) => Boolean(rationale ?? reply);

/** Those that stand, give a reason and reached far. Those with a reason come first, and then the newer ones. */
export function chosenDecisions(decisions: readonly Logged[]): Logged[] {
  const latest = decisions.toReversed();
  const reasoned = groupByKeys(latest.filter(hasReason), ({ notes }) => [notes.source.id]);
  const rated = latest.map((decision) => {
    const { rationale, supersededBy, notes, title } = decision;
    const isSurplus = (reasoned.get(notes.source.id)?.indexOf(decision) ?? 0) >= MOST_OF_A_SOURCE;
    const reason = !hasReason(decision) ? 0 : isSurplus ? 2 : statesReason(rationale?.text ?? "") ? 4.3 : 4;
    const reach = REPAIR.test(title) ? 0 : Math.min(1, filesOf(decision).length / MANY_FILES);
    return { decision, worth: supersededBy ? -1 : reason + reach };
  });
  const kept = best(rated, MOST_DECISIONS);
  const bare = kept.filter(({ decision }) => !hasReason(decision));
  return [...kept.filter((each) => !bare.includes(each)), ...best(bare, MOST_WITHOUT_REASON)].map(
    ({ decision }) => decision,
  );
}

/** What the person and the agent agreed on along the way, the latest first. */
export function chosenAgreements(all: readonly Notes[], most: number): { notes: Notes; quote: Quote }[] {
  return all
    .toReversed()
    .flatMap((notes) =>
      notes.quotes
        .filter(({ isAgreed }) => isAgreed)
        .slice(-MOST_OF_A_SOURCE)
        .map((quote) => ({ notes, quote })),
    )
    .slice(0, most);
}

/** The causes of faults that were then mended, one for each source, from the sentence that names it. The latest first. */
export function chosenCauses(all: readonly Notes[], most: number): { notes: Notes; quote: Quote }[] {
  const found = all.toReversed().flatMap((notes) => {
    const causes = (notes.changes.length > 0 ? notes.quotes : []).flatMap((quote) => {
      const sentences = sentencesOf(quote.text);
      const at = sentences.findIndex((sentence) => NAMES_CAUSE.test(sentence));
      const text = sentences.slice(at).join(" ");
      // What a closing ellipsis stands for is code, which held the cause.
      return at < 0 || OF_CHECKS.test(text) || sentences[at]?.endsWith("…")
        ? []
        : { notes, quote: { ...quote, text }, worth: quote.worth };
    });
    return causes.slice(0, 1);
  });
  return best(found, most);
}
