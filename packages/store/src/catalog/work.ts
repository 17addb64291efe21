import { groupBy } from "@backtrail/ranking";
import type { CachedTokens } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import type { SessionFilter } from "./session-filter.js";
import type { SessionCatalog, SessionRecord } from "./sessions.js";

/** What one turn cost, or all of a session's. */
export interface TurnWork {
  /** The row of its session. */
  session: number;
  record: SessionRecord;
  /** Epoch milliseconds. */
  startedAt: number | null;
  /** How many are on the main thread. */
  turns: number;
  /** At how many the main thread was compacted. */
  compactions: number;
  /** The tokens that count here and nowhere else. A model may be listed twice, and is "" when not known. */
  usage: (CachedTokens & { model: string })[];
}

type Row = Omit<TurnWork, "record" | "usage"> & { inherited: number; counted: string };

/** Reads the sizes of turns, for statistics. */
export class WorkCatalog {
  readonly #database: Database;
  readonly #sessions: SessionCatalog;

  /** @internal */
  constructor(database: Database, sessions: SessionCatalog) {
    this.#sessions = sessions;
    this.#database = database;
  }

  /**
   * The own turns of the sessions that fit. One that several files hold is listed once.
   *
   * @param isAlike - Whether all that began between two times may be summed up, as within one day. A session that lies
   *   within such a stretch is one entry.
   */
  turns(filter: SessionFilter, isAlike = (_from: number, _to: number) => false): TurnWork[] {
    const sessions = this.#sessions.list({ ...filter, limit: Infinity }).map((record) => {
      const { id: session, startedAt, lastAt, work } = record;
      if (startedAt === null || lastAt === null) return { record };
      const { lastStart, ...sums } = work;
      const isWhole = isAlike(Math.min(startedAt, lastAt), Math.max(lastStart ?? lastAt, lastAt));
      return { record, whole: isWhole ? { session, record, startedAt, ...sums } : undefined };
    });
    const rows = this.#database.all<Row>(
      `SELECT session, min(startedAt) AS startedAt, min(inherited) AS inherited, agent = '' AS turns,
         agent = '' AND max(compacted) AS compactions, '[' || coalesce(group_concat(counted), '') || ']' AS counted
       FROM turns WHERE (NOT inherited OR counted != '[]') AND session IN (SELECT value FROM json_each(?))
       GROUP BY session, agent, number ORDER BY 2`,
      JSON.stringify(sessions.flatMap(({ record, whole }) => (whole ? [] : record.id))),
    );
    const bySession = groupBy(rows, ({ session }) => session);
    return sessions.flatMap(({ record, whole }) => whole ?? workOf(record, bySession.get(record.id) ?? []));
  }
}

function workOf(record: SessionRecord, rows: readonly Row[]): TurnWork[] {
  const noTurn = {
    session: record.id,
    record,
    startedAt: record.lastAt,
    turns: 0,
    compactions: 0,
    usage: [],
  };
  if (rows.length === 0) return [noTurn];
  return rows.map(({ inherited, counted, ...row }) => ({
    // A fork may carry on inside a turn that it inherited, and so have tokens there.
    ...(inherited ? noTurn : { ...row, record, startedAt: row.startedAt ?? record.lastAt }),
    usage: JSON.parse(counted).flat(),
  }));
}
