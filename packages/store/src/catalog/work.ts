import type { Database } from "../sqlite/database.js";
import { conditionFor, type SessionFilter } from "./session-filter.js";

/** What one turn cost. */
export interface TurnWork {
  /** The row of its session. */
  session: number;
  /** Epoch milliseconds. */
  startedAt: number | null;
  /** 1 on the main thread, 0 in a sub-agent. */
  turns: number;
  /** 1 when the main thread was compacted at this turn. */
  compactions: number;
  input: number;
  output: number;
}

/** Reads the sizes of turns, for statistics. */
export class WorkCatalog {
  readonly #database: Database;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  /** The own turns of the sessions that fit, oldest first. One that several files hold is listed once. */
  turns(filter: SessionFilter): TurnWork[] {
    const { sql, values } = conditionFor(filter);
    return this.#database.all<TurnWork>(
      `SELECT session, min(startedAt) AS startedAt, agent = '' AS turns, agent = '' AND max(compacted) AS compactions,
         max(input) AS input, max(output) AS output
       FROM turns WHERE NOT inherited AND session IN (SELECT id FROM sessions WHERE ${sql})
       GROUP BY session, agent, number ORDER BY 2`,
      ...values,
    );
  }
}
