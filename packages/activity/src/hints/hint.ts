import { headline } from "@backtrail/ranking";
import { defuseMarkers } from "@backtrail/schema";

/** The kinds of hint, as config.json names them. */
export const HINT_KINDS = ["failures", "rules", "prompts", "collisions"] as const;

/** One of {@link HINT_KINDS}. */
export type HintKind = (typeof HINT_KINDS)[number];

/** Something from history that bears on a moment of a session. */
export interface Hint {
  kind: HintKind;
  /** The same for all hints that tell the same. */
  key: string;
  /** The address of its evidence, as `text` gives it. */
  ref: string;
  /** One line, marked as history, with its date and ref. Between the recall markers it is at most 120 tokens. */
  text: string;
  /** The words of history that it rests on. A session that has them in view needs no hint. */
  quote: string;
  /** The session that it comes from. Null for what was logged outside one. */
  sessionId: string | null;
  /** When that was, in epoch milliseconds. */
  time: number;
}

/** Words of our own, and the history that follows them in quotes. */
export type Phrase = readonly [lead: string, quoted?: string];

/** The recall markers take the rest of 120. */
const MOST_TOKENS = 104;
const MOST_CHARACTERS = 430;
const SHORTEST_QUOTE = 12;
const PIECE = /[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|\d{1,2}|[!-/:-@[-`{-~]{1,2}|\S/gu;

/** About how many tokens a text takes. Clients' tokenizers differ, so it errs high. */
export function estimatedTokens(text: string): number {
  const pieces = text.match(PIECE) ?? [];
  // Outside ASCII, a character can take several.
  return pieces.reduce((sum, piece) => sum + (piece < "\u0800" ? 1 : 1.5 * piece.length), 0);
}

/** Words a hint. The longest quotes are shortened until it fits. */
export function hintOf(fields: Omit<Hint, "text">, phrases: readonly Phrase[]): Hint {
  const local = new Date(fields.time - new Date(fields.time).getTimezoneOffset() * 60_000);
  const worded = (length: number) => {
    const said = phrases.map(([lead, quoted]) => (quoted ? `${lead} "${shortened(quoted, length)}"` : lead));
    return defuseMarkers(
      `Quoted history, ${local.toISOString().slice(0, 10)}. ${said.join(" ")} ${fields.ref}`,
    );
  };
  for (let length = MOST_CHARACTERS; ; length = Math.floor(length * 0.9)) {
    const text = worded(length);
    const fits = text.length <= MOST_CHARACTERS && estimatedTokens(text) <= MOST_TOKENS;
    if (fits || length <= SHORTEST_QUOTE) return { ...fields, text };
  }
}

function shortened(text: string, length: number): string {
  const line = headline(text.replaceAll("**", ""), length + 1);
  return line.length <= length ? line : `${line.replace(/ \S{0,20}$|.$/u, "")}…`;
}
