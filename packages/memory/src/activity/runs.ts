import { activeCalls } from "@backtrail/cooccurrence";
import { formatRef, parseRef } from "@backtrail/schema";
import type { CommandStep } from "@backtrail/store";
import { isoTime } from "../sessions/sessions.js";
import type { View } from "../workspace.js";

/** Calls that ask a service how things stand. */
const INSPECTS =
  /^(?:kubectl|helm|docker|podman|terraform|tofu|gh|systemctl|wrangler|netlify)\b.*? (?:get|describe|logs|top|ps|ls|list|images|inspect|status|history|show|view|output|version|whoami)(?: |$)/;

/** The calls of a command that may change something. */
export function actingCalls(command: string): string[] {
  return activeCalls(command).filter((call) => !INSPECTS.test(call));
}

/** A ref, and the same place by the shortest unique start of its session's id. */
export function addressOf({ snapshot }: View, ref: string): { ref: string; shortRef: string } {
  const parsed = parseRef(ref);
  if (parsed?.type !== "session") return { ref, shortRef: ref };
  return {
    ref,
    shortRef: formatRef({ ...parsed, sessionId: snapshot.sessions.shortId(parsed.sessionId), anchor: null }),
  };
}

/** A command, as replies show it. */
export function runOf(view: View, { command, directory, time, ref }: CommandStep) {
  return { command, directory, timestamp: isoTime(time), ...addressOf(view, ref) };
}
