import { RECALL_START } from "@backtrail/schema";
import type { TurnRecord } from "@backtrail/store";
import type { View } from "../../core/workspace.js";
import { findPlace } from "./place.js";
import type { Located } from "./schemas.js";

/** A viewer renders Markdown, so the text that its reader sees has none of these marks. */
const asSeen = (text: string) =>
  text
    .replace(/[*_`~\\]/g, "")
    .replace(/\s+/g, " ")
    .toLowerCase();

const stringsIn = (value: unknown): string[] =>
  typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [String(value)];

export function locate(view: View, target: string, text: string): Located {
  const { conversation, agentId } = findPlace(view, target);
  const wanted = asSeen(text);
  const holds = (turn: TurnRecord) =>
    conversation
      .parts(turn)
      .flatMap((part) => [
        part.text,
        ...(part.type === "toolCall" ? stringsIn(part.input) : []),
        ...(part.type === "prompt" && part.question ? [part.question.text] : []),
      ])
      .some((each) => asSeen(each).includes(wanted));
  return {
    marker: RECALL_START,
    turns: conversation.turns(agentId).flatMap((turn) => (holds(turn) ? turn.number : [])),
    agents:
      agentId === null ? conversation.agentIds().filter((id) => conversation.turns(id).some(holds)) : [],
  };
}
