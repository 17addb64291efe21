import { formatLocation, formatRef, type Location, RECALL_START } from "@backtrail/schema";
import type { View } from "../../core/workspace.js";
import type { Conversation } from "../../read/context/conversation.js";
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
    anchor: place.anchor,
    origin: originOf(conversation, agentId),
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

function originOf(conversation: Conversation, agentId: string | null): string | null {
  const refTo = (sessionId: string, location: Location | null) =>
    formatRef({ type: "session", sessionId, location, anchor: null });
  const { sessionId, parentSessionId, forkTurn } = conversation.session;
  // A fork leaves out what its parent rewound, so the two count their turns differently.
  if (agentId === null)
    return parentSessionId && refTo(parentSessionId, { agentId, turn: forkTurn, field: null, callId: null });
  const { parentToolCallId: callId, parentAgentId: caller = null } = conversation.factsOf(agentId);
  if (!callId) return null;
  const start = conversation.turns(agentId, 0)[0]?.startedAt ?? Infinity;
  const turn = conversation
    .turns(caller)
    .filter(({ startedAt }) => (startedAt ?? 0) <= start)
    .findLast((each) =>
      conversation.parts(each).some((part) => part.type === "toolCall" && part.callId === callId),
    );
  return turn ? refTo(sessionId, { agentId: caller, turn: turn.number, field: "toolInput", callId }) : null;
}

function agentOf(conversation: Conversation, agentId: string): Outline["agents"][number] {
  return { agentId, name: conversation.agentTitle(agentId), tokens: conversation.agentTokens(agentId) };
}
