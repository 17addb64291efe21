import type { Database } from "../sqlite/database.js";
import { readMeta } from "../tables/meta.js";
import type { HistoryTurn } from "./history.js";

/** A turn's place in its provider's own count, when it began, and whether it was undone (1 or 0). */
export type TurnPosition = [position: number, startedAt: number | null, undone: number];

/** The row of a turn that a fork inherited from a session that is forgotten. No table has it. */
export const FORGOTTEN_TURN = 0;

/** The name of the note that holds a forgotten session's {@link TurnPosition}s, as JSON. */
export function forgottenTurnsNote(sessionId: string): string {
  return `forgottenTurns:${sessionId}`;
}

/** Empty for a provider that does not count. */
export function turnPositions(database: Database, session: number): TurnPosition[] {
  const rows = database.all<{ ordinal: number; startedAt: number | null; undone: number }>(
    `SELECT ordinal, startedAt, undone, min(id) FROM (
       SELECT id, number, ordinal, startedAt, undone FROM turns WHERE session = ?1 AND agent = ''
       UNION ALL SELECT turn, inheritance.number, coalesce(ordinal, -1), startedAt, coalesce(undone, 0)
       FROM inheritance LEFT JOIN turns ON id = turn WHERE inheritance.session = ?1 AND NOT copied
     ) WHERE ordinal IS NOT NULL GROUP BY number ORDER BY number`,
    session,
  );
  return rows.map(({ ordinal, startedAt, undone }) => [ordinal, startedAt, undone]);
}

/** Stands in for a forgotten session's main thread, so that its forks' turns keep their numbers. */
export function forgottenThread(database: Database, sessionId: string): HistoryTurn[] {
  const positions: TurnPosition[] = JSON.parse(
    readMeta<string>(database, `note:${forgottenTurnsNote(sessionId)}`) ?? "[]",
  );
  return positions.map(([ordinal, startedAt, undone], number) => {
    const place = { id: FORGOTTEN_TURN, segment: 0, agent: "", number, ordinal, startedAt };
    return {
      rows: [{ ...place, undone, own: 0, abandoned: undone, inherited: 1 }],
      abandoned: undone === 1,
      borrowed: true,
    };
  });
}
