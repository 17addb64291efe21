import { linkSightings, type PlacedSighting } from "@backtrail/activity";
import type { Database } from "../sqlite/database.js";
import { TIE } from "../tables/definition.js";
import { Flag } from "../tables/kinds.js";
import type { Transaction } from "../write/transaction.js";
import { saveCounterpart } from "./counterparts.js";
import { idOf, keyOf } from "./identity.js";

interface LoggedRow {
  part: number;
  eventId: string;
  project: string;
  time: number;
  key: number | null;
  sighting: string;
  sessionId: string | null;
  namedSession: string | null;
  counterpart: number | null;
}

const LISTED = "IN (SELECT value FROM json_each(?1))";
const CALLS =
  "actions INDEXED BY actionsWithSighting CROSS JOIN sessions ON sessions.id = session WHERE sighting IS NOT NULL";
/** Those of the projects that are listed in the first value, or all when that is null. */
const CALLS_IN = `${CALLS} AND (?1 IS NULL OR +session IN (SELECT id FROM sessions WHERE project ${LISTED}))`;
const LOGGED_IN = `events WHERE sighting IS NOT NULL AND (?1 IS NULL OR coalesce(project, '') ${LISTED})`;

/** What the transcripts say of commits and pull requests. */
export function sightingsInCalls(database: Database, isOwn: (part: number) => boolean): PlacedSighting[] {
  return callsIn(database, null).flatMap(({ call, placed }) => (isOwn(call) ? placed : []));
}

/** How many calls of some projects' sessions speak of a commit or a pull request. */
export function countSightings(database: Database, projects: readonly string[]): number {
  return (
    database.column<number>(`SELECT count(*) AS value FROM ${CALLS_IN}`, JSON.stringify(projects))[0] ?? 0
  );
}

function callsIn(database: Database, projects: string | null): { call: number; placed: PlacedSighting }[] {
  return database
    .all<{ key: number; call: number; project: string; sessionId: string; time: number; sighting: string }>(
      `SELECT key, part + min(other, 0) AS call, project, sessionId, coalesce(time, 0) AS time, sighting FROM ${CALLS_IN}`,
      projects,
    )
    .map(({ key, call, project, sessionId, time, sighting }) => ({
      call,
      placed: { eventId: idOf(key), project, sessionId, time, sighting: JSON.parse(sighting) },
    }));
}

/** The projects that gained work, and all that share a commit or a pull request with them, as two clones do. */
function affectedProjects({ database, work }: Transaction): string[] {
  const ofSessions = `SELECT project AS value FROM sessions WHERE id ${LISTED}`;
  const projects = new Set([
    ...work.projects,
    ...database.column<string>(ofSessions, JSON.stringify([...work.sessions])),
  ]);
  const sharing = `WITH ties AS (SELECT ${TIE} FROM ${CALLS_IN} UNION SELECT ${TIE} FROM ${LOGGED_IN})
    SELECT project AS value FROM ${CALLS} AND ${TIE} IN ties
    UNION SELECT coalesce(project, '') FROM events WHERE sighting IS NOT NULL AND ${TIE} IN ties`;
  for (let added = [...projects]; added.length > 0; ) {
    added = database.column<string>(sharing, JSON.stringify(added)).filter((each) => !projects.has(each));
    for (const project of added) projects.add(project);
  }
  return [...projects];
}

/**
 * Links the commits and pull requests that are one piece of work, and pairs a logged commit with the call that made it
 * where no hash does. It starts afresh in each project that is affected, so the order of arrival leaves no trace.
 */
export function linkWork(transaction: Transaction): void {
  const { database, work } = transaction;
  if (!work.hasLost && work.sessions.size + work.projects.size === 0) return;
  const projects = work.hasLost ? null : JSON.stringify(affectedProjects(transaction));
  const logged = new Map(
    database
      .all<LoggedRow>(
        `SELECT part, eventId, coalesce(project, '') AS project, coalesce(time, 0) AS time, key, sighting, sessionId,
           namedSession, counterpart FROM ${LOGGED_IN}`,
        projects,
      )
      .map((row): [PlacedSighting, LoggedRow] => {
        const { eventId, project, time } = row;
        return [{ eventId, project, sessionId: null, time, sighting: JSON.parse(row.sighting) }, row];
      }),
  );
  const calls = callsIn(database, projects);
  const own = calls.flatMap(({ call, placed }) => (transaction.has(call, Flag.own) ? placed : []));
  const links = linkSightings([...own, ...logged.keys()]);

  for (const [placed, row] of logged) {
    const isPairedByHash = row.counterpart !== null && row.counterpart === row.key;
    if (placed.sighting.of !== "commit" || isPairedByHash) continue;
    const call = links.get(placed)?.call;
    const [sessionId, counterpart] = call ? [call.sessionId, keyOf(call.eventId)] : [row.namedSession, null];
    if (sessionId !== row.sessionId || counterpart !== row.counterpart)
      saveCounterpart(transaction, row.part, sessionId, counterpart);
  }
  const ids = [...calls.map(({ placed }) => placed), ...logged.keys()].map(({ eventId }) => eventId);
  if (work.hasLost) database.run("DELETE FROM eventLinks");
  else database.run(`DELETE FROM eventLinks WHERE eventId ${LISTED}`, JSON.stringify(ids));
  for (const [{ eventId }, { successor = null, opening = null }] of links)
    if (successor ?? opening)
      database.run("INSERT OR IGNORE INTO eventLinks VALUES (?, ?, ?)", eventId, successor, opening);
}
