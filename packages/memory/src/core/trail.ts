import { audit } from "@backtrail/archive";
import type { SessionKey } from "@backtrail/schema";
import type { Workspace } from "./workspace.js";

/** Leaves an audit event. The work is done by then, so a log that cannot be written gives only a warning. */
export function leaveTrail(
  { settings, isInMemory }: Workspace,
  action: "export" | "import" | "restore",
  { sessionId, provider }: SessionKey,
  details: Record<string, unknown>,
): string[] {
  try {
    const summary = `Session ${action}: ${sessionId}`;
    if (!isInMemory) audit(settings, action, summary, { session_id: sessionId, provider, ...details });
    return [];
  } catch (error) {
    return [`The ${action} could not be logged: ${(error as Error).message}`];
  }
}
