import { groupBy } from "@backtrail/ranking";
import type { Database } from "../sqlite/database.js";
import { conditionFor, type SessionFilter } from "./session-filter.js";
import type { SessionCatalog, SessionRecord } from "./sessions.js";

/** What one turn cost. */
export interface TurnWork {
  /** The row of its session. */
  session: number;
  record: SessionRecord;
  /** Epoch milliseconds. */
  startedAt: number | null;
  /** 1 on the main thread, 0 in a sub-agent. */
  turns: number;
  /** 1 when the main thread was compacted at this turn. */
  compactions: number;
  input: number;
  output: number;
}

type Row = Omit<TurnWork, "record">;

/** Reads the sizes of turns, for statistics. */
export class WorkCatalog {
  readonly #database: Database;
  readonly #sessions: SessionCatalog;

  /** @internal */
  constructor(database: Database, sessions: SessionCatalog) {
    this.#sessions = sessions;
    this.#database = database;
  }

  /** The own turns of the sessions that fit. One that several files hold is listed once. */
  turns(filter: SessionFilter): TurnWork[] {
    const { sql, values } = conditionFor(filter);
    const rows = this.#database.all<Row>(
      `SELECT session, min(startedAt) AS startedAt, agent = '' AS turns, agent = '' AND max(compacted) AS compactions,
         max(input) AS input, max(output) AS output
       FROM turns WHERE NOT inherited AND session IN (SELECT id FROM sessions WHERE ${sql})
       GROUP BY session, agent, number ORDER BY 2`,
      ...values,
    );
    const bySession = groupBy(rows, ({ session }) => session);
    return this.#sessions
      .list({ ...filter, limit: Infinity })
      .flatMap((record) => balanced(record, bySession.get(record.id) ?? []));
  }
}

/**
 * A session's own turns, with tokens that add up to its exact total. They can differ, since a fork may carry on
 * inside a turn that it inherited, or copy model calls into a turn of its own.
 */
function balanced(record: SessionRecord, turns: readonly Row[]): TurnWork[] {
  const left = { ...record.tokens };
  const take = (kind: "input" | "output", wanted: number) => {
    const taken = Math.min(wanted, left[kind]);
    left[kind] -= taken;
    return taken;
  };
  const entries = turns.toReversed().map((turn) => ({
    ...turn,
    record,
    input: take("input", turn.input),
    output: take("output", turn.output),
  }));
  const startedAt = entries[0]?.startedAt ?? record.lastAt;
  const rest = { session: record.id, record, startedAt, turns: 0, compactions: 0, ...left };
  return entries.length === 0 || left.input + left.output > 0 ? [...entries, rest] : entries;
}
