import type { PlacedSighting } from "@backtrail/activity";
import type { BacktrailEvent } from "@backtrail/schema";
import { conditionFor, type SessionFilter } from "../catalog/session-filter.js";
import type { Database } from "../sqlite/database.js";
import { ACTION_TYPES, DIFF_SHAPES, idOf, keyOf } from "./identity.js";
import { countSightings, sightingsInCalls } from "./links.js";
import { actionTypesIn, LABELLED_EVENTS, loggedTypesIn } from "./selection.js";

/** An event of a log, without its fields. */
export interface LoggedEvent {
  /** Opens it with `TurnCatalog.event`. */
  part: number;
  eventId: string;
  type: string;
  /** Epoch milliseconds. */
  time: number | null;
  /** The session in which it happened, whether or not it says so. */
  sessionId: string | null;
  /** The id of the same event among that session's actions. */
  counterpartId: string | null;
}

/** An event that a transcript holds, without its fields. */
export interface ActionRecord {
  eventId: string;
  type: string;
  /** Epoch milliseconds. */
  time: number | null;
  /** The part of the tool call, or of the summary. */
  call: number;
  /** The part of the call's result. It equals `call` when there is none. */
  result: number;
}

/** Which events to list. Times are epoch milliseconds. */
export interface EventQuery extends SessionFilter {
  /** Types, or families such as `git` and `milestone_*`. */
  types?: readonly string[];
  since?: number;
  before?: number;
}

type LoggedRow = Omit<LoggedEvent, "counterpartId"> & { counterpart: number | null };
const LOGGED = "SELECT part, eventId, type, time, sessionId, counterpart";
const FIRST_SESSIONS = 100;

function sessionOfRow(row: string) {
  const [id, lastAt] = row.split(" ");
  return { id: Number(id), lastAt: lastAt ? Number(lastAt) : null };
}

/** Reads the logged and the derived events of one snapshot. */
export class EventCatalog {
  readonly #database: Database;
  readonly #isOwn: (part: number) => boolean;

  /** @internal */
  constructor(database: Database, isOwn: (part: number) => boolean) {
    this.#database = database;
    this.#isOwn = isOwn;
  }

  /** The newest logged events. Those without a time come last. */
  logged(query: EventQuery, limit = Infinity): LoggedEvent[] {
    const { sql, values } = conditionFor(query, "events");
    const types = query.types ? loggedTypesIn(this.#database, query.types) : "1";
    const since = query.since === undefined ? "" : `AND time >= ${Number(query.since)}`;
    const before = query.before === undefined ? "" : `AND time < ${Number(query.before)}`;
    return this.#logged(
      `FROM ${LABELLED_EVENTS} WHERE ${sql} AND ${types} ${since} ${before}
       ORDER BY time DESC, part DESC LIMIT CAST(? AS INTEGER)`,
      ...values,
      Math.min(limit, 2 ** 31),
    );
  }

  /** The logged events of these types or families, oldest first, with their fields. */
  ofTypes(types: readonly string[]): BacktrailEvent[] {
    const sql = `SELECT json FROM events WHERE ${loggedTypesIn(this.#database, types)} ORDER BY time, part`;
    return this.#database.all<{ json: string }>(sql).map(({ json }) => JSON.parse(json));
  }

  /** A logged event, by its id. */
  find(eventId: string): LoggedEvent | undefined {
    return this.#logged("FROM events WHERE eventId = ?", eventId)[0];
  }

  /** The logged events of a session, oldest first. */
  loggedIn(sessionId: string): LoggedEvent[] {
    return this.#logged("FROM events WHERE sessionId = ? ORDER BY time, part", sessionId);
  }

  /** The logged events that name another as their parent, as related, or as what they resolve. */
  followersOf(eventId: string): LoggedEvent[] {
    return this.#logged(
      `FROM events WHERE instr(json, ?1) AND (json ->> 'parent_event_id' = ?2 OR json ->> 'resolves' = ?2
         OR EXISTS (SELECT 1 FROM json_each(events.json, '$.related_ids') WHERE value = ?2))`,
      JSON.stringify(eventId),
      eventId,
    );
  }

  /** The rows of the sessions that may hold such events, with the time of each one's last message, latest first. */
  *sessions(query: EventQuery): Generator<{ id: number; lastAt: number | null }> {
    const { sql, values } = conditionFor(query);
    const holds = query.types
      ? `AND EXISTS (SELECT 1 FROM actions WHERE session = sessions.id AND ${actionTypesIn(query.types)})`
      : "";
    const stretch = (offset: number, limit: number) =>
      this.#database.column<string>(
        `SELECT id || ' ' || coalesce(lastAt, '') AS value FROM sessions WHERE hasTurns AND ${sql} ${holds}
           AND coalesce(lastAt >= ?, 1) AND coalesce(startedAt < ?, 1)
         ORDER BY lastAt DESC, id DESC LIMIT ${limit} OFFSET ${offset}`,
        ...values,
        query.since ?? null,
        query.before ?? null,
      );
    // Most callers stop after the first few.
    const first = stretch(0, FIRST_SESSIONS);
    yield* first.map(sessionOfRow);
    if (first.length === FIRST_SESSIONS) yield* stretch(FIRST_SESSIONS, -1).map(sessionOfRow);
  }

  /** The events in a session's own turns, in the order of its files. */
  actions(session: number): ActionRecord[] {
    const rows = this.#database.column<string>(
      `SELECT concat_ws(' ', key, type, part + min(other, 0), part + max(other, 0), time) AS value
       FROM actions WHERE session = ? ORDER BY part + min(other, 0), type`,
      session,
    );
    return rows.flatMap((row) => {
      const [key = 0, type = 0, call = 0, result = 0, time = null] = row.split(" ").map(Number);
      return this.#isOwn(call)
        ? { eventId: idOf(key), type: ACTION_TYPES[type] ?? "", time, call, result }
        : [];
    });
  }

  /** The row of the session whose transcript holds an event. */
  sessionOfAction(eventId: string): number | undefined {
    const among = (rows: string) =>
      this.#database
        .all<{ session: number; call: number }>(
          `SELECT session, part + min(other, 0) AS call FROM actions WHERE key = ? AND ${rows}`,
          keyOf(eventId),
        )
        .find(({ call }) => this.#isOwn(call))?.session;
    // Commits and pull requests have an index.
    return among("sighting IS NOT NULL") ?? among("1");
  }

  /** For each commit or pull request that another event now stands for, that event's id. */
  successors(): Map<string, string> {
    const sql = "SELECT eventId, successor FROM eventLinks WHERE successor IS NOT NULL";
    const rows = this.#database.all<{ eventId: string; successor: string }>(sql);
    return new Map(rows.map(({ eventId, successor }) => [eventId, successor]));
  }

  /** The ids of the other events of a commit's or a pull request's piece of work. */
  linksOf(eventId: string): { successor: string | null; opening: string | null; predecessors: string[] } {
    const own = this.#database.get<{ successor: string | null; opening: string | null }>(
      "SELECT successor, opening FROM eventLinks WHERE eventId = ?",
      eventId,
    );
    const sql = "SELECT eventId AS value FROM eventLinks WHERE successor = ? ORDER BY eventId";
    return {
      successor: null,
      opening: null,
      ...own,
      predecessors: this.#database.column<string>(sql, eventId),
    };
  }

  /** What the transcripts say of commits and pull requests, such as the number of each. */
  sightings(): PlacedSighting[] {
    return sightingsInCalls(this.#database, this.#isOwn);
  }

  /** A number that grows with the sightings of these projects, and is far cheaper than reading them. */
  sightingCount(projects: readonly string[]): number {
    return countSightings(this.#database, projects);
  }

  /** Whether a log holds the commit of this whole hash. */
  hasCommit(hash: string): boolean {
    const sql = "SELECT 1 FROM events WHERE eventId IN (?1, ?2) AND instr(?3, json ->> 'commit_hash') = 1";
    return this.#database.get(sql, `git-${hash.slice(0, 7)}`, `git-${hash}`, hash) !== undefined;
  }

  /** The folders that sessions ran in, each with the start of the first. */
  workplaces(): { cwd: string; project: string; since: number }[] {
    return this.#database.all(
      `SELECT directory AS cwd, project, coalesce(min(startedAt), 0) AS since FROM sessions
       WHERE hasTurns AND directory > '' GROUP BY directory, project`,
    );
  }

  /** A session's own sub-agents, each with the time of its last message. */
  agentEnds(session: number): { agentId: string; time: number | null }[] {
    const sql =
      "SELECT agent AS agentId, max(lastAt) AS time FROM turns WHERE session = ? AND agent > '' AND NOT inherited GROUP BY agent";
    return this.#database.all(sql, session);
  }

  /** For each of these parts that stands for an event in a transcript, that event's type and diff shape. */
  labels(
    parts: readonly { session: number; part: number }[],
  ): Map<number, { type: string; shape: string | undefined }> {
    if (parts.length === 0) return new Map();
    const rows = this.#database.column<string>(
      `SELECT concat_ws(' ', part, actions.type, shape) AS value FROM json_each(?) AS wanted
       CROSS JOIN actions ON session = wanted.value >> 32 AND part = wanted.value & 4294967295`,
      JSON.stringify(parts.map(({ session, part }) => session * 2 ** 32 + part)),
    );
    return new Map(
      rows.map((row) => {
        const [part = 0, type = 0, shape = 0] = row.split(" ").map(Number);
        return [part, { type: ACTION_TYPES[type] ?? "", shape: DIFF_SHAPES[shape - 1] }];
      }),
    );
  }

  #logged(rest: string, ...values: Parameters<Database["all"]>[1][]): LoggedEvent[] {
    return this.#database
      .all<LoggedRow>(`${LOGGED} ${rest}`, ...values)
      .map(({ counterpart, ...row }) => ({ ...row, counterpartId: counterpart ? idOf(counterpart) : null }));
  }
}
