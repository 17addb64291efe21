import {
  choiceIn,
  countShared,
  givesCause,
  mayWordChoice,
  splitReason,
  termsOf,
  type WordedChoice,
} from "@backtrail/ranking";
import { isAssent } from "./assent.js";
import { sentencesByParagraph } from "./prose.js";

/** A message of a conversation, or a section of a document. */
export interface Message {
  /** `prompt`, `reply`, or `decision` for text that its author marked as one. Any other role is plain text. */
  role: string;
  /** Plain text or Markdown. */
  text: string;
  /** Names its turn. The prompt and the replies of one turn share it. */
  label?: string;
  /** The files that its turn changed. One message of the turn is enough to list them. */
  files?: readonly string[];
}

/** A decision, in the words of the conversation. Positions count its messages from 0. */
export interface Decision {
  /** The message that holds it. */
  position: number;
  /** The sentence that makes it. */
  sentence: string;
  /** What was chosen: the sentence without "we decided to" and without its reason. */
  choice: string;
  /** Why, where the conversation says so. */
  rationale?: { position: number; text: string };
  /** For a proposal, the prompt that accepted it. */
  acceptedAt?: number;
}

/** Of a longer message, only the start and the end are read. */
const LONGEST_MESSAGE = 12_000;
/** How many messages before a decision are searched for its reason. */
const REASON_LOOKBACK = 4;
/** A prompt with headings is a plan or a pasted document. Its "use X instead of Y" is a step, and no choice of the user's. */
const HEADING = /^#{1,6} /m;

/**
 * What a conversation says was decided: marked as such, stated, proposed and then accepted, or asked for and done.
 * It takes at most one decision from a paragraph, and knows English wording only.
 *
 * @example
 * decisionsIn([{ role: "reply", text: "We decided to store money as cents." }])[0].choice; // "store money as cents."
 */
export function decisionsIn(messages: readonly Message[]): Decision[] {
  const changed = new Set(messages.flatMap(({ label, files }) => (files?.length ? [label] : [])));
  return messages.flatMap(({ role, text, label }, position) => {
    if (role !== "decision" && !mayWordChoice(text)) return [];
    const next = messages[position + 1];
    const counts = {
      stated: true,
      proposed: role === "reply" && next?.role === "prompt" && isAssent(next.text.trim()),
      directed: role === "prompt" && changed.has(label) && !HEADING.test(text),
    };
    return paragraphsOf(text).flatMap((sentences): Decision[] => {
      const found = role === "decision" ? markedIn(sentences) : wordedIn(sentences, (form) => counts[form]);
      if (!found) return [];
      const { at, sentence, choice, form } = found;
      const reason = splitReason(sentence).reason ?? nextReason(sentence, sentences[at + 1], form);
      const rationale = reason ? { position, text: reason } : earlierReason(messages, position, choice);
      const acceptance = form === "proposed" && { acceptedAt: position + 1 };
      return [{ position, sentence, choice, ...(rationale && { rationale }), ...acceptance }];
    });
  });
}

/** The sentence of a reply that recommends something, and so becomes a decision if the next prompt agrees. */
export function proposalIn(reply: string): string | undefined {
  if (!mayWordChoice(reply)) return undefined;
  return paragraphsOf(reply)
    .map((sentences) => wordedIn(sentences, (form) => form === "proposed")?.sentence)
    .find(Boolean);
}

type Found = WordedChoice & { at: number; sentence: string };

function paragraphsOf(text: string): string[][] {
  const all = sentencesByParagraph(text);
  if (text.length <= LONGEST_MESSAGE) return all;
  const lengths = all.map((sentences) => sentences.join(" ").length);
  let [before, after] = [0, lengths.reduce((a, b) => a + b, 0)];
  return all.filter((_, at) => {
    after -= lengths[at] ?? 0;
    const isNearEdge = Math.min(before, after) <= LONGEST_MESSAGE / 2;
    before += lengths[at] ?? 0;
    return isNearEdge;
  });
}

function wordedIn(sentences: readonly string[], counts: (form: Found["form"]) => boolean): Found | undefined {
  for (const [at, sentence] of sentences.entries()) {
    const worded = choiceIn(sentence);
    if (worded && counts(worded.form) && termsOf(worded.choice).size >= 2) return { ...worded, at, sentence };
  }
  return undefined;
}

function markedIn([sentence = ""]: readonly string[]): Found | undefined {
  const worded = choiceIn(sentence);
  const choice = worded && worded.form !== "directed" ? worded.choice : splitReason(sentence).claim;
  return sentence.endsWith(":") || termsOf(choice).size === 0
    ? undefined
    : { form: "stated", choice, at: 0, sentence };
}

/** A proposal is followed by the case for it. After a plain statement, only a sentence that gives a cause counts. */
function nextReason(sentence: string, next: string | undefined, form: Found["form"]): string | undefined {
  if (givesCause(sentence) || !next || /[?:]$/.test(next)) return undefined;
  return givesCause(next) || (form === "proposed" && /^(?:it|that|this)\b/i.test(next)) ? next : undefined;
}

/** The sentence of a recent reply that recommended this choice, or gave a cause for it. */
function earlierReason(messages: readonly Message[], from: number, choice: string): Decision["rationale"] {
  if (givesCause(choice)) return undefined;
  const terms = termsOf(choice);
  const supports = (sentence: string) =>
    (givesCause(sentence) || choiceIn(sentence)?.form === "proposed") &&
    countShared(termsOf(sentence), terms) >= 2;
  for (let position = from - 1; position >= Math.max(from - REASON_LOOKBACK, 0); position--) {
    const message = messages[position];
    const text = message?.role === "reply" && paragraphsOf(message.text).flat().find(supports);
    if (text) return { position, text };
  }
  return undefined;
}
