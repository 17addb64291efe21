import { countShared, pairsOf, termsOf, wordsOf } from "@backtrail/ranking";
import { isOpen, ownSentences, withoutLeadIn } from "../talk/rulings/own-words.js";
import type { Ruling } from "../talk/rulings/ruling.js";
import { isOfWork } from "./rulings.js";

/** These ask about the past, whatever its subject. */
const ABOUT_THE_PAST =
  /^(?:decid|decision|cho[os]|pick|settl|agree|earlier|previous|remember|remind|recall|reason|approach|ended|went|supposed)/i;
const IDEOGRAPHS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{2,}/gu;
/** The share of a sentence's words that a ruling must have, or else of the ruling's claim that the sentence must have. */
const [OF_SENTENCE, OF_CLAIM] = [0.6, 0.75];
/** A word that this share of a project's rulings have, and more than so many, names the project rather than a subject. */
const [COMMON_SHARE, COMMON_COUNT] = [0.1, 3];
const MOST_SENTENCES = 8;
/** Words of a sentence that would have a thing done another way. */
const PROPOSES =
  /^(?:let['’]?s|use|go back)\b|\b(?:switch|mov(?:e|ing)\b.* to|migrat|replac|revert|instead|rather than|we (?:should|could))/i;
const DENIES = /(?:\bno|\bnot|n['’]t|\bdont|\bnever) ((?:[\w-]+ ?){1,4})/gi;

/** The decisions and rules that a prompt is about, the closest first. Only what the person typed counts. */
export function settledFor<Each extends Pick<Ruling, "type" | "summary" | "source">>(
  prompt: string,
  rulings: readonly Each[],
): Each[] {
  const summaries = rulings.map(({ summary }) => summary.toLowerCase());
  const scores = new Map<Each, number>();
  for (const sentence of ownSentences(prompt).flat().slice(0, MOST_SENTENCES)) {
    const said = subjectOf(sentence);
    // Stemming every ruling would take most of a hook's time, so a stem's start is looked for first.
    const starts = [...said.terms].map(
      (term) => [term, term.slice(0, Math.max(3, term.length - 1))] as const,
    );
    const isCommon = (start: string) =>
      summaries.filter((summary) => summary.includes(start)).length >
      Math.max(COMMON_COUNT, rulings.length * COMMON_SHARE);
    const rare = new Set(starts.flatMap(([term, start]) => (isCommon(start) ? [] : term)));
    const reopens = isOpen(sentence) || PROPOSES.test(withoutLeadIn(sentence));
    for (const [at, ruling] of rulings.entries()) {
      // A plan or a commit names the feature that it built, and more work on that feature does not question it.
      if (isOfWork(ruling) && !reopens) continue;
      if (starts.filter(([, start]) => summaries[at]?.includes(start)).length < 2) continue;
      // What follows a dash or stands in a last bracket is detail, or the title of the plan that it is from.
      const claim = subjectOf(ruling.summary.replace(/ — .*| \(.{20,}\)$/, ""));
      const shared = countShared(said.terms, claim.terms);
      if (shared < 2 || countShared(rare, claim.terms) === 0) continue;
      // Who rules the same thing out again needs no reminder.
      if (!reopens && countShared(deniedIn(sentence), deniedIn(ruling.summary)) > 1) continue;
      const [ofSentence, ofClaim] = [shared / said.terms.size, shared / claim.terms.size];
      const isPaired = countShared(said.pairs, claim.pairs) > 0;
      // Two words are little to go by, unless they are a name, or what a question asks for.
      const isTelling =
        shared > 2 ||
        (isPaired && ruling.type === "decision") ||
        (isOpen(sentence) && (ofSentence === 1 || countShared(rare, claim.terms) === 2));
      const isAbout =
        (isTelling && ofSentence >= OF_SENTENCE) || (shared > 2 && isPaired && ofClaim >= OF_CLAIM);
      if (isAbout) scores.set(ruling, Math.max(scores.get(ruling) ?? 0, ofSentence + ofClaim + at / 1e6));
    }
  }
  return [...scores].sort(([, a], [, b]) => b - a).map(([ruling]) => ruling);
}

function deniedIn(text: string): Set<string> {
  return termsOf(Array.from(text.matchAll(DENIES), ([, words]) => words).join(", "));
}

/** Scripts without spaces give each two characters in a row as a term. */
function subjectOf(text: string): { terms: Set<string>; pairs: Set<string> } {
  const words = wordsOf(text.replace(/https?:\S+/g, "").replace(IDEOGRAPHS, ", "));
  const terms = words
    .filter((word) => word.isTelling && !ABOUT_THE_PAST.test(word.text))
    .map(({ stem }) => stem);
  const twos = (text.match(IDEOGRAPHS) ?? []).flatMap((run) =>
    [...run.slice(1)].map((_, at) => run.slice(at, at + 2)),
  );
  return { terms: new Set([...terms, ...twos]), pairs: pairsOf(words) };
}
