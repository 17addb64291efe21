import { formatRef, type Location } from "@backtrail/schema";

/** The ref of a session, or of a place in it. */
export function refTo(sessionId: string, place?: Partial<Location>): string {
  const location = place ? { agentId: null, turn: null, field: null, callId: null, ...place } : null;
  return formatRef({ type: "session", sessionId, location, anchor: null });
}
