import { termsOf } from "@backtrail/ranking";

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
const IDEOGRAPHS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/** A ruling whose texts are each one bounded line. */
export function ruling(type: Ruling["type"], source: string, summary: string, reason?: string): Ruling {
  const rationale = oneLine(reason ?? "", LONGEST_RATIONALE);
  return { type, summary: oneLine(summary, LONGEST_SUMMARY), ...(rationale && { rationale }), source };
}

function oneLine(text: string, length: number): string {
  const line = text.replaceAll("**", "").replace(/\s+/g, " ").trim();
  if (line.length <= length) return line;
  return `${line.slice(0, length - 1).replace(/ \S{0,30}$|[\ud800-\udbff]$/, "")}…`;
}

/** About how many words of a text tell something. Scripts without spaces take two characters for a word. */
export function substanceOf(text: string): number {
  return termsOf(text.replace(IDEOGRAPHS, " ")).size + (text.match(IDEOGRAPHS)?.length ?? 0) / 2;
}
