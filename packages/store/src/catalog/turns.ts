import type { BacktrailEvent } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import type { SqlValue } from "../sqlite/driver.js";

/** Where a part's text lies in the archive, and where it belongs in its session. */
export interface PartRecord {
  id: number;
  /** The row of the session whose file holds it. */
  session: number;
  provider: string;
  agentId: string | null;
  /** Its turn's number in that session. */
  turn: number;
  file: string;
  role: string;
  format: string;
  generation: number;
  frame: number;
  line: number;
  slot: number;
  key: number;
  digest: number;
  timestamp: number | null;
  recordId: string | null;
  /** For output spilled to a side file, the call that it answers. */
  spilledCallId: string | null;
}

/** One turn of a thread. */
export interface TurnRecord {
  number: number;
  inherited: boolean;
  abandoned: boolean;
  model: string | null;
  durationMs: number | null;
  tokens: { input: number; output: number };
  /** The rows that hold it: one for each generation or copy of its file. */
  rows: number[];
}

const PARTS = `SELECT parts.id, turns.session, provider, nullif(agent, '') AS agentId, number AS turn, file, streams.role,
    format, generation, frame, line, slot, key, digest, time AS timestamp, recordId,
    CASE WHEN spilledPart = parts.id THEN
      (SELECT callId FROM spills WHERE spills.session = turns.session AND spills.role = streams.role) END AS spilledCallId
  FROM turns JOIN parts ON parts.turn = turns.id JOIN segments ON segments.id = parts.segment
  JOIN streams ON streams.id = stream JOIN sessions ON sessions.id = turns.session`;

/** Reads the turns, parts and events of one snapshot. */
export class TurnCatalog {
  readonly #database: Database;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  /** A thread's turns in order, inherited ones included; or only the one with that number. */
  turns(session: number, agentId: string | null, number?: number): TurnRecord[] {
    type Row = {
      id: number;
      number: number;
      inherited: number;
      abandoned: number;
      input: number;
      output: number;
    } & Pick<TurnRecord, "model" | "durationMs">;
    const rows = this.#database.all<Row>(
      `SELECT id, number, inherited, abandoned, model, durationMs, input, output FROM turns
       WHERE session = ?1 AND agent = ?2 AND number BETWEEN ?3 AND ?4
       UNION ALL
       SELECT id, inheritance.number, 1, inheritance.abandoned, model, durationMs, input, output
       FROM inheritance JOIN turns ON turns.id = turn
       WHERE inheritance.session = ?1 AND ?2 = '' AND NOT copied AND inheritance.number BETWEEN ?3 AND ?4
       ORDER BY 2, 1`,
      session,
      agentId ?? "",
      number ?? 0,
      number ?? 2 ** 31,
    );
    const turns = new Map<number, TurnRecord>();
    for (const { id, input, output, ...row } of rows) {
      turns.set(row.number, {
        ...row,
        inherited: row.inherited === 1,
        abandoned: row.abandoned === 1,
        tokens: { input, output },
        rows: [...(turns.get(row.number)?.rows ?? []), id],
      });
    }
    return [...turns.values()];
  }

  /** The ids of a session's sub-agents that have turns. */
  agents(session: number): string[] {
    return this.#database.column<string>(
      "SELECT DISTINCT agent AS value FROM turns WHERE session = ? AND agent != ''",
      session,
    );
  }

  /** A turn's parts in order, each once. */
  parts(turn: TurnRecord): PartRecord[] {
    const byKey = new Map<number, PartRecord>();
    for (const row of turn.rows) {
      for (const part of this.#parts("WHERE turns.id = ? ORDER BY parts.id", row)) {
        if (!byKey.has(part.key)) byKey.set(part.key, part);
      }
    }
    return [...byKey.values()];
  }

  /** By id. Undefined for an event. */
  part(id: number): PartRecord | undefined {
    return this.#parts("WHERE parts.id = ?", id)[0];
  }

  /** The part before this one in its turn. */
  partBefore(part: PartRecord): PartRecord | undefined {
    const previous =
      "SELECT max(id) FROM parts WHERE turn = (SELECT turn FROM parts WHERE id = ?1) AND id < ?1";
    return this.#parts(`WHERE parts.id = (${previous})`, part.id)[0];
  }

  /** The id of the part with this key in a turn. */
  partByKey(sessionId: string, agentId: string | null, turn: number, key: number): number | undefined {
    return this.#database.get<{ id: number }>(
      `SELECT min(parts.id) AS id FROM sessions JOIN turns ON session = sessions.id JOIN parts ON turn = turns.id
       WHERE sessionId = ? AND agent = ? AND number = ? AND key = ? HAVING count(*) > 0`,
      sessionId,
      agentId ?? "",
      turn,
      key,
    )?.id;
  }

  /** The part of a stream that is nearest to a line. */
  partNear(session: number, role: string, generation: number, line: number): PartRecord | undefined {
    const where =
      "WHERE turns.session = ? AND streams.role = ? AND generation = ? ORDER BY abs(line - ?), line LIMIT 1";
    return this.#parts(where, session, role, generation, line)[0];
  }

  /** The id of each part of an archive file, under `<generation> <line> <slot>`. */
  partIds(file: string): Map<string, number> {
    const rows = this.#database.column<string>(
      `SELECT generation || ' ' || line || ' ' || slot || '=' || parts.id AS value
       FROM streams JOIN segments ON stream = streams.id JOIN turns ON turns.session = streams.session
       JOIN parts ON turn = turns.id AND parts.segment = segments.id WHERE file = ?`,
      file,
    );
    return new Map(
      rows.map((row) => [row.slice(0, row.indexOf("=")), Number(row.slice(row.indexOf("=") + 1))]),
    );
  }

  /** Every part of a session, with its key and turn. */
  outline(session: number): { id: number; agentId: string | null; turn: number; key: number }[] {
    return this.#database.all(
      `SELECT parts.id, nullif(agent, '') AS agentId, number AS turn, key FROM turns JOIN parts ON turn = turns.id
       WHERE session = ? ORDER BY parts.id`,
      session,
    );
  }

  /** Every event, with the id of the part that stands for it. */
  events(): { part: number; event: BacktrailEvent }[] {
    const rows = this.#database.all<{ part: number; json: string }>("SELECT part, json FROM events");
    return rows.map(({ part, json }) => ({ part, event: JSON.parse(json) }));
  }

  /** The parts of one record, named by the provider's id. */
  partsOfRecord(session: number, recordId: string): PartRecord[] {
    return this.#parts("WHERE turns.session = ? AND recordId = ? ORDER BY parts.id", session, recordId);
  }

  /** The event that a part stands for. */
  event(part: number): BacktrailEvent | undefined {
    const row = this.#database.get<{ json: string }>("SELECT json FROM events WHERE part = ?", part);
    return row && JSON.parse(row.json);
  }

  /** The id of the part that stands for an event. */
  partOfEvent(eventId: string): number | undefined {
    return this.#database.get<{ part: number }>("SELECT part FROM events WHERE eventId = ?", eventId)?.part;
  }

  /** The number of the turn at a session's last compaction, or 0. */
  lastCompaction(session: number): number {
    const sql = "SELECT max(number) AS number FROM turns WHERE session = ? AND agent = '' AND compacted";
    return this.#database.get<{ number: number | null }>(sql, session)?.number ?? 0;
  }

  #parts(rest: string, ...values: SqlValue[]): PartRecord[] {
    return this.#database.all<PartRecord>(`${PARTS} ${rest}`, ...values);
  }
}
