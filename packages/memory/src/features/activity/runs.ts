import type { CommandStep } from "@backtrail/activity";
import { formatRef, parseRef } from "@backtrail/schema";
import type { View } from "../../core/workspace.js";
import { isoTime } from "../../read/sessions/sessions.js";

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
export function runOf(
  view: View,
  { command, directory, time, ref }: Pick<CommandStep, "command" | "directory" | "time" | "ref">,
) {
  return { command, directory, timestamp: isoTime(time), ...addressOf(view, ref) };
}
