import { BacktrailError } from "../error.js";
import { decodeSegment, encodeSegment } from "./segment.js";

/** A place in a session: a sub-agent, a turn, or one field of a turn. */
export interface Location {
  /** Null for the main conversation. */
  agentId: string | null;
  /** Counted from 0. */
  turn: number | null;
  /** Null for the whole turn. */
  field:
    | "userMessage"
    | "assistantMessage"
    | "thinking"
    | "compactionSummary"
    | "toolInput"
    | "toolResult"
    | null;
  /** Set for `toolInput` and `toolResult` only. */
  callId: string | null;
}

/**
 * Writes a location as a path such as `agent/b41/turn/2/toolCall/c1/result`. Ids are percent-encoded.
 *
 * @throws {@link BacktrailError} `invalid_argument` for a tool field that has no `callId`.
 */
export function formatLocation({ agentId, turn, field, callId }: Location): string {
  const segments: (string | number)[] = [];
  if (agentId !== null) segments.push("agent", encodeSegment(agentId));
  if (turn !== null) segments.push("turn", turn);
  if (field === "toolInput" || field === "toolResult") {
    if (!callId) throw new BacktrailError("invalid_argument", `A ${field} location needs a callId.`);
    segments.push("toolCall", encodeSegment(callId), field === "toolInput" ? "input" : "result");
  } else if (field !== null) {
    segments.push(field);
  }
  return segments.join("/");
}

/** Reads what {@link formatLocation} writes. Null unless `text` names at least a turn or a sub-agent. */
export function parseLocation(text: string): Location | null {
  const location: Location = { agentId: null, turn: null, field: null, callId: null };
  let rest = text.split("/");
  if (rest[0] === "agent") {
    location.agentId = decodeSegment(rest[1]);
    if (location.agentId === null) return null;
    rest = rest.slice(2);
  }
  if (rest[0] === "turn") {
    if (!/^\d{1,15}$/.test(rest[1] ?? "")) return null;
    location.turn = Number(rest[1]);
    rest = rest.slice(2);
  }
  if (location.agentId === null && location.turn === null) return null;

  const [field, id, side] = rest;
  switch (field) {
    case undefined:
      return location;
    case "userMessage":
    case "assistantMessage":
    case "thinking":
    case "compactionSummary":
      return rest.length === 1 ? { ...location, field } : null;
    case "toolCall": {
      const callId = decodeSegment(id);
      if (rest.length !== 3 || callId === null || (side !== "input" && side !== "result")) return null;
      return { ...location, field: side === "input" ? "toolInput" : "toolResult", callId };
    }
    default:
      return null;
  }
}
