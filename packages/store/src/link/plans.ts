import { hash } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import type { Fork } from "./descent.js";

/** Equal for a plan as one session proposed it and as another was given it. */
export function planKey(text: string): number {
  return hash(0, text);
}

/** Whether some turn was opened to carry this plan out. */
export function isPlanTaken(database: Database, text: string): boolean {
  return database.get("SELECT 1 FROM turns WHERE planTaken = ?", planKey(text)) !== undefined;
}

/**
 * The sessions that carry out another's plan. The planner is the one that the client names, or else the latest
 * before it that proposed the same text.
 */
export function planHandovers(database: Database): Fork[] {
  const builders = database.all<{ sessionId: string; plan: number; named: string | null; at: number | null }>(
    `SELECT sessionId, planTaken AS plan, plannedIn AS named, turns.startedAt AS at
     FROM turns INDEXED BY turnsByPlanTaken JOIN sessions ON sessions.id = session
     WHERE planTaken IS NOT NULL AND agent = '' AND NOT inherited ORDER BY at, sessionId`,
  );
  return builders.flatMap(({ sessionId, plan, named, at }) => {
    const planner = database.get<{ sessionId: string; turn: number }>(
      `SELECT sessionId, number AS turn FROM turns JOIN sessions ON sessions.id = session
       WHERE planMade = ? AND sessionId = coalesce(?, sessionId) AND coalesce(turns.startedAt <= ?, 1)
       ORDER BY inherited, turns.startedAt DESC LIMIT 1`,
      plan,
      named,
      at,
    );
    const parent = named ?? planner?.sessionId;
    if (parent === undefined || parent === sessionId) return [];
    return { sessionId, parent, turn: planner?.turn ?? null, isNamed: named !== null, isPlan: true };
  });
}
