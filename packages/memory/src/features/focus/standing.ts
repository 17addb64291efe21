import type { SessionFilter } from "@backtrail/store";
import { localDay, oneLine } from "../../core/text/format.js";
import type { View } from "../../core/workspace.js";
import { inForce } from "../../read/events/knowledge.js";
import { section } from "./text.js";

const MOST = { rule: 10, decision: 5 };
/** Other parts shorten a line, so its start is what tells that it was given. */
const COMPARED_CHARACTERS = 80;

/** A project's rules, the most repeated first, and its latest decisions, without those that `told` holds already. */
export function standingLines(view: View, filter: SessionFilter, told: string): string[] {
  const lines = (type: keyof typeof MOST) =>
    inForce(view, type, filter, MOST[type])
      .map(({ summary, timestamp }) => ({ text: oneLine(summary, 280), day: localDay(timestamp) }))
      .filter(({ text }) => !told.includes(text.slice(0, COMPARED_CHARACTERS)))
      .map(({ text, day }) => `${day} ${text}`.trim());
  return [
    ...section("The user's rules for this project", lines("rule")),
    ...section("The project's latest decisions", lines("decision")),
  ];
}
