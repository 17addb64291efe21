import { formatRef, type Location } from "@backtrail/schema";
import { createContext } from "react";
import type { Matcher } from "../text/matcher";

/** The open conversation, and how it is being read. */
interface Reading {
  sessionId: string;
  agentId: string | null;
  matcher: Matcher | null;
  /** `open` or `hidden`. Otherwise thinking and tool calls are folded. */
  steps: string | undefined;
  /** The folds that the reader has toggled, kept here because a turn out of view does not exist. */
  opened: Map<string, boolean>;
}

export const ReadingContext = createContext<Reading>({
  sessionId: "",
  agentId: null,
  matcher: null,
  steps: undefined,
  opened: new Map(),
});

export function refTo(sessionId: string, place: Partial<Location>): string {
  const location = { agentId: null, turn: null, field: null, callId: null, ...place };
  return formatRef({ type: "session", sessionId, location, anchor: null });
}
