import type { BacktrailEvent } from "./envelope.js";

const SEARCHED_FIELDS = [
  "summary",
  "rationale",
  "description",
  "display",
  "prompt",
  "url",
  "query",
  "title",
  "symptom",
  "hypothesis",
  "evidence",
  "key_insight",
  "decisions",
  "unresolved",
  "body",
];

/** The text by which an event is found, a field a line. What an earlier field already says is left out. */
export function eventText(event: BacktrailEvent): string {
  return searchedText(event);
}

/** {@link eventText} for a row that is not yet known to be an event. */
export function searchedText(row: Record<string, unknown>): string {
  let text = "";
  for (const value of SEARCHED_FIELDS.flatMap((field) => row[field])) {
    const line = typeof value === "string" ? value.trim() : "";
    if (line && !holdsWhole(text, line)) text += text ? `\n${line}` : line;
  }
  return text;
}

/** Whether `text` holds `phrase` as whole words, so that "cat" does not count as a repeat of "concatenate". */
function holdsWhole(text: string, phrase: string): boolean {
  const at = text.indexOf(phrase);
  return at >= 0 && (text.charAt(at - 1) + text.charAt(at + phrase.length)).trim() === "";
}
