import type { Location } from "@backtrail/schema";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { findAnchor, findThread } from "../../read/context/context.js";
import type { Conversation } from "../../read/context/conversation.js";
import { resolveTarget, type Target } from "../../read/sessions/resolve.js";

/** Where a name leads. `conversation` is an ancestor of `session` when a fork inherited the sub-agent. */
interface ResolvedTarget extends Location {
  session: Target["session"];
  conversation: Conversation;
  /** Null unless it names a record that exists. */
  anchor: string | null;
}

export function findPlace(view: View, name: string): ResolvedTarget {
  const target = resolveTarget(view, name);
  const { part } = findAnchor(view, target);
  const { conversation, agentId } = findThread(
    view,
    target.session,
    (part ?? target.location)?.agentId ?? null,
  );
  // A `claude-history://` link has only an anchor, which then names the field too.
  const inTurn = part && !target.location?.field ? locationOf(part, view.parts.read(part)) : target.location;
  return {
    session: target.session,
    conversation,
    anchor: part ? anchorOf(part) : null,
    agentId,
    turn: (part ?? target.location)?.turn ?? null,
    field: inTurn?.field ?? null,
    callId: inTurn?.callId ?? null,
  };
}
