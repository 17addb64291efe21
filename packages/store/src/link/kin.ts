import type { Database } from "../sqlite/database.js";
import { relativesOf } from "./family.js";

interface Kin {
  id: number;
  sessionId: string;
  namedParent: string | null;
  startedAt: number | null;
  isImport: number;
}

/**
 * The rows of the sessions that may hold copies of these, which need not be indexed. Linking knows a copy by its
 * named parent and its prompts. One that has neither still has its original's times, unless it was imported.
 *
 * @param spans - The first and last time of each original.
 */
export function possibleCopiers(
  database: Database,
  sessionIds: readonly string[],
  spans: readonly (readonly [number, number])[],
): Set<number> {
  const row = database.get<{ list: string }>(
    `SELECT json_group_array(json_object('id', id, 'sessionId', sessionId, 'namedParent', namedParent, 'startedAt', startedAt,
       'isImport', id IN (SELECT session FROM segments JOIN streams ON streams.id = stream WHERE instr(facts, '"importedTurns"'))
     )) AS list FROM sessions`,
  );
  const all: Kin[] = JSON.parse(row?.list ?? "[]");
  const named = new Set(sessionIds);
  const indexed = new Set(all.map(({ sessionId }) => sessionId));
  const mayCopy = ({ sessionId, namedParent, startedAt, isImport }: Kin) =>
    named.has(sessionId) ||
    // A parent that is not here may have been a fork of one of them.
    (namedParent !== null && (named.has(namedParent) || !indexed.has(namedParent))) ||
    (spans.length > 0 &&
      (isImport === 1 ||
        startedAt === null ||
        spans.some((span) => startedAt >= span[0] && startedAt <= span[1])));
  const found = new Set(all.filter(mayCopy).map(({ id }) => id));
  const byRow = new Map(all.map((each) => [each.id, each]));
  for (const id of found)
    for (const relative of relativesOf(database, byRow.get(id) as Kin)) found.add(relative);
  return found;
}
