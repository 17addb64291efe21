import type { Outline } from "@backtrail/memory";
import { formatRef, type Location, parseLocation } from "@backtrail/schema";
import { createContext } from "react";
import { type Address, hrefOf } from "../app/address";
import type { Matcher } from "../text/matcher";

/** The open conversation, and how it is being read. */
interface Reading {
  sessionId: string;
  agentId: string | null;
  agents: Outline["agents"];
  matcher: Matcher | null;
  /** `open` or `hidden`. Otherwise thinking and tool calls are folded. */
  steps: string | undefined;
  /** Whether `matcher` is that of the find box. */
  isFinding: boolean;
}

export const ReadingContext = createContext<Reading>({
  sessionId: "",
  agentId: null,
  agents: [],
  matcher: null,
  steps: undefined,
  isFinding: false,
});

export const permalink = (address: Address) => new URL(hrefOf(address), location.href).href;

export function refTo(sessionId: string, place: Partial<Location>): string {
  const location = { agentId: null, turn: null, field: null, callId: null, ...place };
  return formatRef({ type: "session", sessionId, location, anchor: null });
}

/** The place that the reader was sent to, in the form that a turn gives the refs of its own places. */
export function hitOf({ session: { sessionId }, location, anchor }: Outline): string | null {
  return location && formatRef({ type: "session", sessionId, location: parseLocation(location), anchor });
}
