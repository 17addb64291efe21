import { BacktrailError, parseRef } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { invalidOption } from "@backtrail/schema/options";
import { checkFilters } from "../../core/options/filters.js";
import { listOf } from "../../core/options/values.js";
import type { Settings } from "../../core/settings.js";
import type { ForgetOptions } from "../custody/options.js";
import { type HeldSession, UNKNOWN } from "./archived-sessions.js";
import { type GivenText, givenTexts } from "./given-text.js";

/** The one thing that a `forget` names, checked. */
export interface Request {
  kind: "session" | "project" | "before" | "text";
  sessions?: string[];
  projects?: string[];
  before?: string;
  texts?: GivenText[];
}

export function checkRequest(settings: Settings, options: ForgetOptions): Request {
  const kinds = (["session", "project", "before", "text"] as const).filter(
    (kind) => options[kind] !== undefined,
  );
  const [kind] = kinds;
  if (!kind || kinds.length > 1)
    throw new BacktrailError(
      "invalid_argument",
      "Name one thing to forget: a session, a project, a time before, or a text.",
    );
  const { projects, before } = checkFilters(settings, { project: options.project, before: options.before });
  if (before !== undefined && before > Date.now())
    throw invalidOption("before", options.before, "a time that has passed");
  const sessions = listOf(options.session);
  if ((sessions ?? projects)?.length === 0) throw invalidOption(kind, "", "a name or a list of names");
  const { text } = options;
  return {
    kind,
    sessions,
    projects: projects && [...projects],
    before: before === undefined ? undefined : new Date(before).toISOString(),
    texts: text === undefined ? undefined : givenTexts(text),
  };
}

/**
 * The sessions that a request removes, and the ids of those that it names but that are forgotten already, as
 * when it is repeated.
 */
export function sessionsNamed(
  { sessions: names, projects, before }: Request,
  held: readonly HeldSession[],
  known: Tombstones,
): { named: HeldSession[]; gone: string[] } {
  if (!names) {
    const rule = new Tombstones([Tombstones.create({ projects })]);
    // All that is held of a project goes, whatever its times say.
    const isNamed = (session: HeldSession) =>
      before
        ? (session.lastAt ?? Infinity) < Date.parse(before)
        : rule.covers({ ...session, startedAt: null });
    return { named: held.filter(isNamed), gone: [] };
  }
  const forgotten = known.sessionIds;
  const ids = names.map((name) =>
    resolveId(name, [...new Set([...held.map(({ sessionId }) => sessionId), ...forgotten])]),
  );
  const named = held.filter(({ sessionId }) => ids.includes(sessionId));
  const absent = ids.filter((id) => !named.some(({ sessionId }) => sessionId === id));
  const gone = absent.filter((sessionId) => known.covers({ sessionId }));
  // One that went with a project or a period could still be resumed. Naming it rules that out.
  for (const sessionId of absent)
    if (!gone.includes(sessionId)) named.push({ ...UNKNOWN, provider: "unknown", sessionId });
  return { named, gone };
}

function resolveId(name: string, ids: readonly string[]): string {
  const ref = parseRef(name);
  const start = ref && "sessionId" in ref ? ref.sessionId : name.trim();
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
