import { mayInstruct } from "@backtrail/activity";
import { sentencesOf } from "@backtrail/ranking";
import type { Part } from "@backtrail/schema";
import type { PartRecord, SessionRecord } from "@backtrail/store";
import { searchableText } from "../../core/parts/text.js";
import { abridged, oneLine } from "../../core/text/format.js";
import type { View } from "../../core/workspace.js";
import { Conversation } from "../../read/context/conversation.js";
import { bindingOn } from "../../read/events/knowledge.js";

const PROMPT_CHARACTERS = 600;
const QUESTION_CHARACTERS = 160;
const CORRECTING = "(correcting you) ";

const MOST_RULINGS = 8;

/** What a compaction must not lose: the project's rules, the session's decisions, and then what the user typed. */
export function instructionLines(view: View, session: SessionRecord, budget: number): string[] {
  const { rules, decisions } = bindingOn(view, session, MOST_RULINGS);
  const section = (heading: string, events: typeof rules) => {
    const lines = events.map(({ summary }) => `- ${oneLine(summary, 280)}`);
    while (lines.join("\n").length > budget / 4) lines.splice(events === rules ? -1 : 0, 1);
    return lines.length > 0 ? [heading, ...lines] : [];
  };
  const lead = [
    ...section("The user's rules for this project:", rules),
    ...section("Decided in this session:", decisions),
  ];
  return [...lead, ...typedLines(view, session, budget - lead.join("\n").length)];
}

/** What the user typed in a session, in order. When not all of it fits, rules and corrections come first, and then the latest. */
function typedLines(view: View, session: SessionRecord, budget: number): string[] {
  const everything = view.snapshot.select({});
  // A copy's kind is not known without reading it.
  const isRequest = ({ id }: PartRecord) =>
    ["prompt", "plan"].includes(everything.describe(id)?.kind ?? "prompt");
  const prompts = view.snapshot.turns
    .turns(session.id, null)
    .filter((turn) => !turn.abandoned)
    .flatMap((turn) => {
      const parts = view.snapshot.turns
        .parts(turn)
        .filter(isRequest)
        .flatMap((record) => view.parts.read(record) ?? []);
      const lacksQuestion = parts.some((part) => part.type === "prompt" && part.question?.text === "");
      return lacksQuestion ? new Conversation(view, session).parts(turn) : parts;
    })
    .flatMap(lineOf);
  const unique = [...new Set(prompts)];
  const byNeed = [
    ...unique.filter((line) => mayInstruct(line.slice(2)) || line.startsWith(CORRECTING, 2)).reverse(),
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

function lineOf(part: Part): string[] {
  if (part.type === "plan")
    return part.isApproved ? [`- (approved the plan "${oneLine(part.heading || part.text, 120)}")`] : [];
  if (part.type !== "prompt" || part.author !== "human" || part.form === "shell") return [];
  const text = (searchableText({ ...part, question: undefined }) ?? "").trim();
  if (/^\/\S*$/.test(text) || text === "") return [];
  const asked = part.question?.text ? `(asked "${oneLine(part.question.text, QUESTION_CHARACTERS)}") ` : "";
  return [`- ${part.form === "feedback" ? CORRECTING : asked}${shortened(text).replace(/\s+/g, " ")}`];
}

/** A rule in the middle of a long prompt is what a summary loses. */
function shortened(text: string): string {
  if (text.length <= PROMPT_CHARACTERS) return text;
  const [first, ...rest] = sentencesOf(text);
  const rules = rest.filter(mayInstruct);
  return abridged(rules.length > 0 ? [first, ...rules].join(" [...] ") : text, PROMPT_CHARACTERS);
}
