import { linkSightings, type PlacedSighting } from "@backtrail/activity";
import type { Database } from "../sqlite/database.js";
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

/** What the transcripts say of commits and pull requests. */
export function sightingsInCalls(database: Database, isOwn: (part: number) => boolean): PlacedSighting[] {
  return database
    .all<{ key: number; call: number; project: string; sessionId: string; time: number; sighting: string }>(
      `SELECT key, part + min(other, 0) AS call, project, sessionId, coalesce(time, 0) AS time, sighting
       FROM actions INDEXED BY actionsWithSighting JOIN sessions ON sessions.id = session WHERE sighting IS NOT NULL`,
    )
    .filter(({ call }) => isOwn(call))
    .map(({ key, project, sessionId, time, sighting }) => ({
      eventId: idOf(key),
      project,
      sessionId,
      time,
      sighting: JSON.parse(sighting),
    }));
}

/**
 * Links the commits and pull requests that are one piece of work, and pairs a logged commit with the call that made it
 * where no hash does. It starts afresh, so the order of arrival leaves no trace.
 */
export function linkWork(transaction: Transaction): void {
  const { database } = transaction;
  const logged = new Map(
    database
      .all<LoggedRow>(
        `SELECT part, eventId, coalesce(project, '') AS project, coalesce(time, 0) AS time, key, sighting, sessionId,
           namedSession, counterpart FROM events WHERE type IN ('git_commit', 'pull_request')`,
      )
      .map((row): [PlacedSighting, LoggedRow] => {
        const { eventId, project, time } = row;
        return [{ eventId, project, sessionId: null, time, sighting: JSON.parse(row.sighting) }, row];
      }),
  );
  const calls = sightingsInCalls(database, (part) => transaction.has(part, Flag.visible));
  const links = linkSightings([...calls, ...logged.keys()]);

  for (const [placed, row] of logged) {
    const isPairedByHash = row.counterpart !== null && row.counterpart === row.key;
    if (placed.sighting.of !== "commit" || isPairedByHash) continue;
    const call = links.get(placed)?.call;
    const [sessionId, counterpart] = call ? [call.sessionId, keyOf(call.eventId)] : [row.namedSession, null];
    if (sessionId !== row.sessionId || counterpart !== row.counterpart)
      saveCounterpart(transaction, row.part, sessionId, counterpart);
  }
  database.run("DELETE FROM eventLinks");
  for (const [{ eventId }, { successor = null, opening = null }] of links)
    if (successor ?? opening)
      database.run("INSERT OR IGNORE INTO eventLinks VALUES (?, ?, ?)", eventId, successor, opening);
}
