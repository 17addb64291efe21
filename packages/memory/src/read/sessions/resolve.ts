import { BacktrailError, type Location, parseRef } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { callersOf } from "../../core/settings.js";
import type { View } from "../../core/workspace.js";

/** What a session id, a prefix of one, or a ref names. */
export interface Target {
  session: SessionRecord;
  location: Location | null;
  anchor: string | null;
}

/** Null when no session fits. */
export function findTarget({ snapshot }: View, name: string): Target | null {
  const ref = parseRef(name);
  if (!ref && name.startsWith("backtrail://")) {
    throw new BacktrailError(
      "invalid_argument",
      `${JSON.stringify(name)} is not a whole ref. One looks like backtrail://<session>/turn/0/userMessage.`,
    );
  }
  if (ref?.type === "event" || (!ref && name.includes("://"))) {
    throw new BacktrailError(
      "invalid_argument",
      `${JSON.stringify(name)} names no session. Give a session id, or the ref of a hit.`,
    );
  }
  const { sessionId, location = null, anchor = null } = ref ?? { sessionId: name.trim() };
  const sessions = sessionId ? snapshot.sessions.find(sessionId) : [];
  const [session] = sessions;
  if (sessions.length > 1 && session?.sessionId !== sessionId) {
    const ids = sessions.slice(0, 5).map((each) => each.sessionId);
    throw new BacktrailError(
      "ambiguous_session",
      `Several sessions start with "${sessionId}": ${ids.join(", ")}. Give more of the id.`,
    );
  }
  if (session) return { session, location, anchor };
  const owner = snapshot.sessions.findByAgent(sessionId);
  return owner
    ? {
        session: owner,
        location: { turn: null, field: null, callId: null, ...location, agentId: sessionId },
        anchor,
      }
    : null;
}

export function resolveTarget(view: View, name: string): Target {
  const target = findTarget(view, name);
  if (target) return target;
  throw new BacktrailError(
    "session_not_found",
    `Session not found: ${name}. \`backtrail sessions\` lists those that are indexed.`,
  );
}

/** The session of the agent that is calling, if its id is in the environment. */
export function callingSession({
  settings,
  snapshot,
}: View): { sessionId: string; record: SessionRecord | undefined } | null {
  const callers = callersOf(settings).map(({ sessionId }) => {
    const own = snapshot.sessions.byId(sessionId);
    return { sessionId, record: own ?? snapshot.sessions.findByAgent(sessionId) };
  });
  // An agent that another one started inherits its variable. The inner one has written last.
  return callers.sort((a, b) => (b.record?.modifiedAt ?? 0) - (a.record?.modifiedAt ?? 0))[0] ?? null;
}

/** The session that an id, a prefix or a ref names. Without a name, the one of the agent that is calling. */
export function sessionNamed(view: View, name: string | undefined): SessionRecord {
  const wanted = name ?? callingSession(view)?.sessionId;
  if (typeof wanted === "string" && wanted.trim()) return resolveTarget(view, wanted).session;
  throw new BacktrailError("invalid_argument", "Name a session. `backtrail sessions` lists their ids.");
}
