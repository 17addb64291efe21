import { formatLocation, RECALL_START } from "@backtrail/schema";
import type { View } from "../../core/workspace.js";
import { type Conversation, nameOf } from "../../read/context/conversation.js";
import { describeSession, isoTime } from "../../read/sessions/sessions.js";
import { findPlace } from "./place.js";
import type { Outline } from "./schemas.js";

export function outlineOf(view: View, target: string): Outline {
  const place = findPlace(view, target);
  const { conversation, agentId } = place;
  return {
    marker: RECALL_START,
    session: describeSession(view, place.session),
    agentId,
    location: place.turn === null ? null : formatLocation(place),
    turns: conversation.turns(agentId).map((turn) => ({
      turnIndex: turn.number,
      timestamp: isoTime(turn.startedAt),
      prompt: turn.prompt,
      compacted: turn.compacted,
      inherited: turn.inherited,
      abandoned: turn.abandoned,
      model: turn.model,
      tokens: turn.tokens,
      ...(turn.context && { contextUsage: turn.context }),
    })),
    agents: conversation.agentIds().map((id) => agentOf(conversation, id)),
  };
}

function agentOf(conversation: Conversation, agentId: string): Outline["agents"][number] {
  return { agentId, name: nameOf(conversation.factsOf(agentId)), tokens: conversation.agentTokens(agentId) };
}
