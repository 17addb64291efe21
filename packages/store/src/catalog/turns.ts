import { type BacktrailEvent, sumTokens, type Tokens } from "@backtrail/schema";
import { firstAbove } from "../columns/sorted.js";
import { FORGOTTEN_TURN } from "../link/forgotten-turns.js";
import type { Database } from "../sqlite/database.js";
import type { SqlValue } from "../sqlite/driver.js";
import { type ModelCall, mergeCalls, unpackCalls } from "../tables/model-calls.js";
import { type PartEntry, packRecordId, partById, partsWhere, type StoredPart } from "../tables/part-runs.js";

/** Where a part's text lies in the archive, and where it belongs in its session. */
export interface PartRecord extends PartEntry {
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
  /** For output spilled to a side file, the call that it answers. */
  spilledCallId: string | null;
}

/** One turn of a thread. */
export interface TurnRecord {
  /** Null on the main thread. */
  agentId: string | null;
  number: number;
  inherited: boolean;
  abandoned: boolean;
  /** It was inherited from a session that has been forgotten, so it has no parts. */
  forgotten: boolean;
  /** A compaction came before it. */
  compacted: boolean;
  /** The start of its prompt, on the main thread. */
  prompt: string | null;
  startedAt: number | null;
  model: string | null;
  durationMs: number | null;
  tokens: Tokens;
  /** How full the model's context was at most, and its size where the client recorded that. */
  context?: { tokens: number; window?: number };
  /** The rows that hold it: one for each generation or copy of its file. */
  rows: number[];
}

/** What the parts of one turn in one segment have in common. */
type Home = Omit<PartRecord, keyof PartEntry | "id">;

const HOME = `SELECT turns.session, provider, nullif(agent, '') AS agentId, number AS turn, file, streams.role, format,
    generation, CASE WHEN spilledPart IS NOT NULL THEN
      (SELECT callId FROM spills WHERE spills.session = turns.session AND spills.role = streams.role) END AS spilledCallId
  FROM turns JOIN sessions ON sessions.id = turns.session, segments JOIN streams ON streams.id = stream
  WHERE turns.id = ? AND segments.id = ?`;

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
      compacted: number;
      calls: Uint8Array | null;
    } & Pick<TurnRecord, "model" | "durationMs" | "prompt" | "startedAt">;
    const rows = this.#database.all<Row>(
      `SELECT id, number, inherited, abandoned, compacted, prompt, startedAt, model, durationMs, calls FROM turns
       WHERE session = ?1 AND agent = ?2 AND number BETWEEN ?3 AND ?4
       UNION ALL
       SELECT turn, inheritance.number, 1, inheritance.abandoned, compacted, prompt, startedAt, model, durationMs, calls
       FROM inheritance LEFT JOIN turns ON turns.id = turn
       WHERE inheritance.session = ?1 AND ?2 = '' AND NOT copied AND inheritance.number BETWEEN ?3 AND ?4
       ORDER BY 2, 1`,
      session,
      agentId ?? "",
      number ?? 0,
      number ?? 2 ** 31,
    );
    const turns = new Map<number, TurnRecord>();
    const calls = new Map<number, ModelCall>();
    for (const { id, calls: packed, ...row } of rows) {
      if (!turns.has(row.number)) calls.clear();
      mergeCalls(calls, unpackCalls(packed));
      turns.set(row.number, {
        ...row,
        agentId,
        inherited: row.inherited === 1,
        abandoned: row.abandoned === 1,
        forgotten: (turns.get(row.number)?.rows[0] ?? id) === FORGOTTEN_TURN,
        compacted: row.compacted === 1,
        tokens: sumTokens([...calls.values()]),
        context: fullestContext(calls.values()),
        rows: [...(turns.get(row.number)?.rows ?? []), id],
      });
    }
    return [...turns.values()];
  }

  /** The ids of a session's sub-agents that have turns, in the order they started. */
  agents(session: number): string[] {
    return this.#database.column<string>(
      "SELECT agent AS value FROM turns WHERE session = ? AND agent != '' GROUP BY agent ORDER BY min(startedAt), agent",
      session,
    );
  }

  /** A turn's parts in order, each once. */
  parts(turn: TurnRecord): PartRecord[] {
    const byKey = new Map<number, PartRecord>();
    for (const row of turn.rows) {
      for (const part of this.#parts("turns.id = ?", row)) {
        // Of a side file that was written again, the last state counts.
        if (!byKey.has(part.key) || part.spilledCallId !== null) byKey.set(part.key, part);
      }
    }
    return [...byKey.values()];
  }

  /** The ids of the parts of a part's turn, copies included. None of them is read. */
  idsInTurn({ session, agentId, turn }: PartRecord): number[] {
    const runs = this.#database.all<{ first: number; size: number }>(
      `SELECT first, size FROM partRuns WHERE turn IN (
         SELECT id FROM turns WHERE session = ?1 AND agent = ?2 AND number = ?3
         UNION ALL SELECT turn FROM inheritance WHERE session = ?1 AND ?2 = '' AND NOT copied AND number = ?3)`,
      session,
      agentId ?? "",
      turn,
    );
    return runs.flatMap(({ first, size }) => Array.from({ length: size }, (_, step) => first + step));
  }

  /** By id. Undefined for an event. */
  part(id: number): PartRecord | undefined {
    return this.#records([partById(this.#database, id)])[0];
  }

  /** Up to `most` parts before this one in its turn, the nearest first. Spilled output stands where its preview does. */
  partsBefore(part: PartRecord, most: number): PartRecord[] {
    const preview = "SELECT preview FROM spills WHERE session = ? AND role = ? ORDER BY preview LIMIT 1";
    const from =
      (part.spilledCallId &&
        this.#database.get<{ preview: number }>(preview, part.session, part.role)?.preview) ||
      part.id;
    const turn = "SELECT turn FROM partRuns WHERE first <= ?1 ORDER BY first DESC LIMIT 1";
    const earlier = partsWhere(this.#database, `turns.id = (${turn}) AND first < ?1`, from);
    return this.#records(
      earlier
        .filter(({ id }) => id < from)
        .slice(-most)
        .reverse(),
    );
  }

  /** The id of the part with this key in a turn. */
  partByKey(sessionId: string, agentId: string | null, turn: number, key: number): number | undefined {
    const condition = "session IN (SELECT id FROM sessions WHERE sessionId = ?) AND agent = ? AND number = ?";
    return partsWhere(this.#database, condition, sessionId, agentId ?? "", turn).find(
      (part) => part.key === key,
    )?.id;
  }

  /** The parts with which a session's own work starts, or that of its sub-agent with this id. */
  openingParts(session: number, agentId: string): number[] {
    const first = `SELECT id FROM turns WHERE session = ?1
      AND agent = coalesce((SELECT agent FROM turns WHERE session = ?1 AND agent = ?2), '')
      ORDER BY inherited, number LIMIT 3`;
    return partsWhere(this.#database, `turns.id IN (${first})`, session, agentId).map(({ id }) => id);
  }

  /** The part of a stream that is nearest to a line. */
  partNear(session: number, role: string, generation: number, line: number): PartRecord | undefined {
    const id = this.nearestParts(session, role, generation)(line);
    return id === undefined ? undefined : this.part(id);
  }

  /** Reads a stream's parts once, to tell the id of the nearest for any number of lines. */
  nearestParts(session: number, role: string, generation: number): (line: number) => number | undefined {
    const condition = `session = ?1 AND partRuns.segment IN (SELECT segments.id FROM streams
      JOIN segments ON stream = streams.id WHERE streams.session = ?1 AND role = ?2 AND generation = ?3)`;
    const parts = partsWhere(this.#database, condition, session, role, generation)
      .sort((a, b) => a.line - b.line)
      .filter((part, at, all) => part.line !== all[at - 1]?.line);
    const lines = parts.map((part) => part.line);
    return (line) => {
      const at = firstAbove(lines, lines.length, 1, line);
      const [before, after] = [parts[at - 1], parts[at]];
      return (before && !(after && after.line - line < line - before.line) ? before : after)?.id;
    };
  }

  /** The id of each part of an archive file, under `<generation> <line> <slot>`. */
  partIds(file: string): Map<string, number> {
    const segments = this.#database.all<{ session: number; id: number; generation: number }>(
      "SELECT session, segments.id, generation FROM streams JOIN segments ON stream = streams.id WHERE file = ?",
      file,
    );
    return new Map(
      segments.flatMap(({ session, id, generation }) =>
        partsWhere(this.#database, "session = ? AND partRuns.segment = ?", session, id).map(
          (part): [string, number] => [`${generation} ${part.line} ${part.slot}`, part.id],
        ),
      ),
    );
  }

  /** Every part of a session, with its key and turn. */
  outline(session: number): { id: number; agentId: string | null; turn: number; key: number }[] {
    return this.#parts("session = ?", session).map(({ id, agentId, turn, key }) => ({
      id,
      agentId,
      turn,
      key,
    }));
  }

  /** Every event, with the id of the part that stands for it. */
  events(): { part: number; event: BacktrailEvent }[] {
    const rows = this.#database.all<{ part: number; json: string }>("SELECT part, json FROM events");
    return rows.map(({ part, json }) => ({ part, event: JSON.parse(json) }));
  }

  /** The parts of one record, named by the provider's id. */
  partsOfRecord(session: number, recordId: string): PartRecord[] {
    return this.#parts("session = ? AND instr(data, ?)", session, packRecordId(recordId)).filter(
      (part) => part.recordId === recordId,
    );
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

  #parts(condition: string, ...values: SqlValue[]): PartRecord[] {
    return this.#records(partsWhere(this.#database, condition, ...values));
  }

  #records(parts: readonly (StoredPart | undefined)[]): PartRecord[] {
    let last: { turn: number | null; segment: number; home: Home | undefined } | undefined;
    return parts.flatMap((part) => {
      if (!part) return [];
      const { turn, segment, ...entry } = part;
      if (last?.turn !== turn || last.segment !== segment) {
        last = { turn, segment, home: this.#database.get<Home>(HOME, turn, segment) };
      }
      return last.home ? { ...entry, ...last.home } : [];
    });
  }
}

function fullestContext(calls: Iterable<ModelCall>): TurnRecord["context"] {
  let fullest: TurnRecord["context"];
  for (const { context: tokens = 0, contextWindow: window } of calls)
    if (tokens > (fullest?.tokens ?? 0)) fullest = window ? { tokens, window } : { tokens };
  return fullest;
}
