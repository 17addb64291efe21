import type { BacktrailEvent, SessionKey } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import { readMeta } from "../tables/meta.js";
import { sourceName } from "./source-name.js";

/** Where an index stands. */
export interface IndexPosition {
  /** Differs after a rebuild. */
  identity: string;
  /** Differs after every commit. */
  revision: number;
  /** Parts that come later get this id or a higher one. */
  nextPart: number;
}

/** A turn that a session owns, with a stamp that differs once its parts or its standing do. */
export interface StampedTurn {
  /** Empty on the main thread. */
  agent: string;
  number: number;
  abandoned: number;
  branch: string | null;
  stamp: string;
  /** How many parts it has. */
  size: number;
  /** The archive file, its generation and the count of parts from there. Null unless that file alone holds and numbers it. */
  source: string | null;
}

/** Tells a projection what has changed in the index. */
export class IndexChanges {
  readonly #database: Database;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  /** Where this snapshot stands. */
  position(): IndexPosition {
    return {
      identity: readMeta<string>(this.#database, "identity") ?? "",
      revision: readMeta<number>(this.#database, "revision") ?? 0,
      nextPart: readMeta<number>(this.#database, "nextPart") ?? 1,
    };
  }

  /** The sessions that have turns, by their names as sources. A stamp differs once one has grown or was linked anew. */
  sessions(): { rows: Map<string, number>; stamps: Map<string, string> } {
    const sql = `SELECT json_group_array(json_array(id, provider, sessionId,
        concat_ws(':', modifiedAt, startedAt, lastAt, turnCount, forkTurn, projectId, directory))) AS list
      FROM sessions WHERE hasTurns`;
    const list: [number, string, string, string][] = JSON.parse(
      this.#database.get<{ list: string }>(sql)?.list ?? "[]",
    );
    const [rows, stamps] = [new Map<string, number>(), new Map<string, string>()];
    for (const [row, provider, sessionId, stamp] of list) {
      const name = sourceName({ provider, sessionId });
      rows.set(name, row);
      stamps.set(name, stamp);
    }
    return { rows, stamps };
  }

  /** The rows of the sessions that have parts from this id on. */
  sessionsFrom(part: number): number[] {
    return this.#database.column<number>(
      "SELECT DISTINCT session AS value FROM partRuns CROSS JOIN turns ON turns.id = turn WHERE first >= ?",
      part,
    );
  }

  /** The turns that a session owns, its sub-agents' included. */
  turns({ sessionId, provider }: SessionKey): StampedTurn[] {
    const row = this.#database.get<{ list: string }>(
      `SELECT json_group_array(json(turn)) AS list FROM (
         SELECT json_object('agent', agent, 'number', number, 'abandoned', max(abandoned), 'branch', max(branch),
           'stamp', concat_ws(':', max(first), sum(size), max(abandoned), number, projectId, directory), 'size', sum(size),
           'source', CASE WHEN min(turns.id) = max(turns.id) AND local = number THEN concat_ws(' ',
             (SELECT file || ' ' || generation FROM segments JOIN streams ON streams.id = stream WHERE segments.id = turns.segment),
             sum(size * (partRuns.segment = turns.segment))) END) AS turn
         FROM sessions JOIN turns ON session = sessions.id JOIN partRuns ON partRuns.turn = turns.id
         WHERE sessionId = ? AND provider = ? AND NOT inherited GROUP BY agent, number)`,
      sessionId,
      provider,
    );
    return JSON.parse(row?.list ?? "[]");
  }

  /** The next events after a part. An event that was amended has a new part. */
  eventsAfter(part: number, limit: number): { part: number; event: BacktrailEvent }[] {
    const sql = "SELECT part, json FROM events WHERE part > ? ORDER BY part LIMIT CAST(? AS INTEGER)";
    return this.#database
      .all<{ part: number; json: string }>(sql, part, limit)
      .map((row) => ({ part: row.part, event: JSON.parse(row.json) }));
  }

  /** How many events come after a part. */
  countEvents(after = 0): number {
    const sql = `SELECT count(*) AS count FROM events ${after > 0 ? "WHERE part > ?" : ""}`;
    return this.#database.get<{ count: number }>(sql, ...(after > 0 ? [after] : []))?.count ?? 0;
  }

  /** The id of every event. */
  eventIds(): string[] {
    return this.#database.column<string>("SELECT eventId AS value FROM events");
  }
}
