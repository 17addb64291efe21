import { clipped, countShared, headline, termsOf } from "@backtrail/ranking";
import { withoutLeadIn } from "./own-words.js";

/** A decision or a rule, in the words of the conversation. */
export interface Ruling {
  /** A decision is a lasting choice, and a rule a standing instruction. */
  type: "decision" | "rule";
  /** One line that makes sense alone. */
  summary: string;
  /** Why, quoted from the conversation. Absent when it gives no reason. */
  rationale?: string;
  /** What shows it: `plan`, `answer`, `choice`, `prompt`, `reply` or `commit`. */
  source: string;
}

const LONGEST_SUMMARY = 280;
const LONGEST_RATIONALE = 500;
/** A decision with this many telling words says itself what it is about. */
const WHOLE_TERMS = 13;
/** A sentence that needs the talk around it as well. */
const LEANS_BACK = /^(?:it|this|that|these|those|they|so|but|and|then|I(?:['’]d)?)\b|[:：]$/i;

/** A ruling whose texts are each one bounded line. */
export function ruling(type: Ruling["type"], source: string, summary: string, reason?: string): Ruling {
  const bounded = (text: string, length: number) =>
    clipped(headline(text.replaceAll("**", ""), length + 1), length);
  const rationale = bounded(reason ?? "", LONGEST_RATIONALE);
  return { type, summary: bounded(summary, LONGEST_SUMMARY), ...(rationale && { rationale }), source };
}

/** A choice, followed by the words that name its subject. */
export function inContext(choice: string, subject: string): string {
  return `${choice} — context: ${subject}`;
}

/** With a capital first letter, unless it opens with a name such as `iOS` or `max_retries`. */
export function asSentence(words: string): string {
  return words.replace(/^\p{Ll}(?=[\p{Ll}'’]* )/u, (first) => first.toUpperCase());
}

/**
 * A decision that was made in answer to something, followed by the sentence of that which names its subject: the one
 * that shares the most words with it, and has some to add.
 */
export function withSubject(decision: Ruling, sentences: readonly string[]): Ruling {
  const terms = termsOf(decision.summary);
  if (terms.size >= WHOLE_TERMS) return decision;
  const [best] = sentences
    .map(withoutLeadIn)
    .filter((sentence) => !LEANS_BACK.test(sentence))
    .map((sentence) => {
      const own = termsOf(sentence);
      const shared = countShared(own, terms);
      return { sentence, shared, added: own.size - shared };
    })
    // One that shares most of its words only says it again.
    .filter(({ shared, added }) => shared >= 2 && shared * 2 <= terms.size + 1 && added >= 3)
    .sort((a, b) => b.shared - a.shared);
  if (!best) return decision;
  return ruling("decision", decision.source, inContext(decision.summary, best.sentence), decision.rationale);
}
