import { BacktrailError, parseRef } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import type { HeldSession } from "../folder/data-folder.js";
import { UNKNOWN } from "../folder/sessions.js";
import type { GivenText } from "./given-text.js";

/** The one thing to forget. Give exactly one field. */
export interface ForgetRequest {
  /** Ids, unique starts of ids, or refs. Turns that are added to these sessions later are left out too. */
  sessions?: string[];
  /** Names or ids of projects, whose sessions and events up to now go. */
  projects?: string[];
  /** An ISO time. Sessions that ended before it go, and so do earlier events. */
  before?: string;
  /** From `givenTexts`. */
  texts?: GivenText[];
}

/**
 * The sessions that a request removes, and the ids of those that it names but that are forgotten already, as
 * when it is repeated.
 */
export function sessionsNamed(
  { sessions: names, projects, before }: ForgetRequest,
  held: readonly HeldSession[],
  known: Tombstones,
): { named: HeldSession[]; gone: string[] } {
  if (!names) {
    const rule = new Tombstones([Tombstones.create({ projects })]);
    // All that is held of a project goes, whatever its times say.
    const isNamed = (session: HeldSession) =>
      before
        ? (session.lastAt ?? Infinity) < Date.parse(before)
        : rule.covers({ project: session.project, projectId: session.projectId });
    return { named: held.filter(isNamed), gone: [] };
  }
  const forgotten = known.sessionIds;
  const ids = names.map((name) =>
    resolveId(name, [...new Set([...held.map(({ sessionId }) => sessionId), ...forgotten])]),
  );
  const named = held.filter(({ sessionId }) => ids.includes(sessionId));
  named.push(...importsOf(named, held).filter((session) => session.isOnlyCopy?.()));
  const absent = ids.filter((id) => !named.some(({ sessionId }) => sessionId === id));
  const gone = absent.filter((sessionId) => known.covers({ sessionId }));
  // A session that was forgotten with a project or a period could still be resumed. Naming it in the tombstone keeps
  // its later turns out too.
  for (const sessionId of absent)
    if (!gone.includes(sessionId)) named.push({ ...UNKNOWN, provider: "unknown", sessionId });
  return { named, gone };
}

/** The other sessions that another client made from these. */
function importsOf(named: readonly HeldSession[], held: readonly HeldSession[]): HeldSession[] {
  const providers = new Map(named.map(({ sessionId, provider }) => [sessionId, provider]));
  return held.filter(
    ({ sessionId, provider, parentSessionId }) =>
      !providers.has(sessionId) && (providers.get(parentSessionId ?? "") ?? provider) !== provider,
  );
}

/** The id, or the start of one, that a name gives. */
export function idStartOf(name: string): string {
  const ref = parseRef(name);
  return ref && "sessionId" in ref ? ref.sessionId : name.trim();
}

function resolveId(name: string, ids: readonly string[]): string {
  const start = idStartOf(name);
  if (ids.includes(start)) return start;
  const [id, ...others] = start ? ids.filter((each) => each.startsWith(start)) : [];
  if (id === undefined)
    throw new BacktrailError(
      "session_not_found",
      `Session not found: ${name}. \`backtrail sessions\` lists those that are indexed.`,
    );
  if (others.length === 0) return id;
  throw new BacktrailError(
    "ambiguous_session",
    `Several sessions start with "${start}": ${[id, ...others].slice(0, 5).join(", ")}. Give more of the id.`,
  );
}
