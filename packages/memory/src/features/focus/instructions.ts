import { sentencesOf } from "@backtrail/ranking";
import type { SessionRecord } from "@backtrail/store";
import { searchableText } from "../../core/parts/text.js";
import { abridged } from "../../core/text/format.js";
import type { View } from "../../core/workspace.js";

const RULE =
  /\b(?:don'?t|don’t|do not|never|always|must|only|avoid|without|leave|keep|stop|instead|make sure|remember|no more)\b/i;
const PROMPT_CHARACTERS = 600;

/** What the user typed in a session, in order. When not all of it fits, rules come first, and then the latest. */
export function instructionLines(view: View, session: SessionRecord, budget: number): string[] {
  const { snapshot, parts } = view;
  const everything = snapshot.select({});
  const prompts = snapshot.turns
    .turns(session.id, null)
    .filter((turn) => !turn.abandoned)
    // The index has no kind for a part that a fork copied, so such a part is read in case it is a prompt.
    .flatMap((turn) =>
      snapshot.turns.parts(turn).filter(({ id }) => (everything.describe(id)?.kind ?? "prompt") === "prompt"),
    )
    .flatMap((record) => {
      const part = parts.read(record);
      if (part?.type !== "prompt" || part.author !== "human" || part.form === "shell") return [];
      const text = (searchableText(part) ?? "").trim();
      return /^\/\S*$/.test(text) || text === "" ? [] : `- ${shortened(text).replace(/\s+/g, " ")}`;
    });
  const unique = [...new Set(prompts)];
  const byNeed = [
    ...unique.filter((line) => RULE.test(line)).reverse(),
    ...unique.slice(0, 1),
    ...unique.toReversed(),
  ];
  const kept = new Set<string>();
  let left = budget - 150;
  for (const line of byNeed) {
    if (kept.has(line) || line.length >= left) continue;
    kept.add(line);
    left -= line.length + 1;
  }
  if (kept.size === 0) return [];
  const share = kept.size < unique.length ? ` (${kept.size} of ${unique.length} prompts)` : "";
  return [
    `What the user wrote in this session before the compaction, oldest first${share}:`,
    ...unique.filter((line) => kept.has(line)),
  ];
}

/** A rule in the middle of a long prompt is what a summary loses. */
function shortened(text: string): string {
  if (text.length <= PROMPT_CHARACTERS) return text;
  const [first, ...rest] = sentencesOf(text);
  const rules = rest.filter((sentence) => RULE.test(sentence));
  return abridged(rules.length > 0 ? [first, ...rules].join(" [...] ") : text, PROMPT_CHARACTERS);
}
