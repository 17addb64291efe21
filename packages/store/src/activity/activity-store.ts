import type { Digest, EventDigest, TurnDigest } from "@backtrail/activity/digests";
import type { SessionKey } from "@backtrail/schema";
import { conditionFor } from "../catalog/session-filter.js";
import type { SqlValue } from "../sqlite/driver.js";
import { type PackedDigest, unpackDigest } from "./packing.js";
import { ACTIVITY, QUARTER_HOUR } from "./tables.js";
import { ActivityWriter, type RoutineRun } from "./writer.js";

/** `projects` are names, in any case, or ids. */
interface FailureFilter {
  projects?: readonly string[];
  since?: number;
  before?: number;
}

/** The rows of `failures` that pass a filter. An error is none in a project whose passing runs print it half as often. */
function realFailures({ projects, since, before }: FailureFilter, condition = "1") {
  const { sql, values } = conditionFor({ projects });
  return {
    sql: `SELECT * FROM (
        SELECT *, avg(isNoise) OVER (PARTITION BY signature, project) AS noise FROM failures
        WHERE project IN (SELECT id FROM projects WHERE ${sql}) AND ${condition})
      WHERE NOT isNoise AND noise < 0.33`,
    values,
    period: [since ?? null, before ?? null],
  };
}
const IN_PERIOD = "coalesce(time >= ?, 1) AND coalesce(time < ?, 1)";

/** A digest of every turn and logged event, in a file of its own beside the index. */
export class ActivityStore extends ActivityWriter {
  /** @internal */
  static readonly layout = ACTIVITY;

  /** A session's own turns, by thread and then in order. None when it has vanished. */
  turnsOf({ sessionId, provider }: { sessionId: string; provider?: string }): TurnDigest[] {
    const rest = "WHERE sessionId = ? AND provider = coalesce(?, provider) ORDER BY agent, number";
    return this.#select(rest, sessionId, provider ?? null) as TurnDigest[];
  }

  /** Differs once anything in a session does, but for its main thread from this turn on. */
  stampBefore({ sessionId, provider }: SessionKey, turn: number): string {
    const sql = `SELECT concat_ws(' ', json, count(*), max(digests.id)) AS stamp
      FROM sessions JOIN digests ON session = sessions.id
      WHERE sessionId = ? AND provider = ? AND (agent != '' OR number < ?)`;
    return this.database.get<{ stamp: string }>(sql, sessionId, provider, turn)?.stamp ?? "";
  }

  /** Up to `count` turns of a thread, from the one with this number on. */
  turnsFrom(sessionId: string, agentId: string | null, number: number, count: number): TurnDigest[] {
    const rest = "WHERE sessionId = ? AND agent = ? AND number >= ? AND number < ? ORDER BY number";
    return this.#select(rest, sessionId, agentId ?? "", number, number + count) as TurnDigest[];
  }

  /** The turns of a session's sub-agents that began within a time. */
  agentTurns(sessionId: string, from: number, to: number): TurnDigest[] {
    const rest = "WHERE sessionId = ? AND agent != '' AND time BETWEEN ? AND ? ORDER BY time";
    return this.#select(rest, sessionId, from, to) as TurnDigest[];
  }

  /** Undefined unless the session owns such a turn. */
  turn(sessionId: string, agentId: string | null, number: number): TurnDigest | undefined {
    return this.turnsFrom(sessionId, agentId, number, 1)[0];
  }

  /** Undefined when it has vanished. */
  event(eventId: string): EventDigest | undefined {
    return this.#select("WHERE eventId = ?", eventId)[0] as EventDigest | undefined;
  }

  /** By its id. */
  digest(id: number): Digest | undefined {
    return this.#select("WHERE digests.id = ?", id)[0];
  }

  /** The next digests that were written after the one with this id. */
  digestsAfter(id: number, limit: number): Digest[] {
    return this.#select("WHERE digests.id > ? ORDER BY digests.id LIMIT CAST(? AS INTEGER)", id, limit);
  }

  /** The id of the digest that was written last, or 0. */
  lastDigest(): number {
    return this.database.get<{ id: number | null }>("SELECT max(id) AS id FROM digests")?.id ?? 0;
  }

  /** Every project that has a digest, with the start of each quarter of an hour in which one began. No time zone splits those. */
  projects() {
    const rows = this.database.all<{ row: number; project: string; projectId: string; times: string }>(
      `SELECT id AS row, project, projectId, (SELECT json_group_array(quarter)
         FROM presence WHERE presence.project = projects.id AND quarter != 'undated') AS times
       FROM projects WHERE EXISTS (SELECT 1 FROM presence WHERE presence.project = projects.id) ORDER BY project, projectId`,
    );
    return rows.map((row) => ({
      ...row,
      times: (JSON.parse(row.times) as number[]).map((quarter) => quarter * QUARTER_HOUR),
    }));
  }

  /** Each signal with each project in which it fired, the latest first. */
  signalUses(): {
    signal: string;
    project: number;
    companions: string[];
    sessionIds: string[];
    latest: string;
  }[] {
    // Beside max(), a bare column comes from the row that has the maximum.
    const row = this.database.get<{ list: string }>(
      `SELECT json_group_array(json_object('signal', signal, 'project', project, 'companions', json(companions),
         'sessionIds', json(sessionIds), 'latest', sessionId)) AS list
       FROM (SELECT signal, project, companions, json_group_array(DISTINCT sessionId) AS sessionIds, sessionId,
         max(time) AS last FROM signals GROUP BY project, signal, companions ORDER BY last DESC)`,
    );
    return JSON.parse(row?.list ?? "[]");
  }

  /** The signals that have fired in one of these projects, by name. */
  signalsOf(projects: readonly number[]): string[] {
    return this.database.column<string>(
      "SELECT DISTINCT signal AS value FROM signals WHERE project IN (SELECT value FROM json_each(?)) ORDER BY 1",
      JSON.stringify(projects),
    );
  }

  /** The routine commands of these projects, each with its last success and the sessions that had one. The latest first. */
  routinesOf(projects: readonly number[]): (RoutineRun & { sessions: number })[] {
    return this.database
      .all<Omit<RoutineRun, "isPartial"> & { isPartial: number; sessions: number }>(
        `SELECT kind, command, isPartial, directory, max(time) AS time, ref, count(DISTINCT sessionId) AS sessions
         FROM routines WHERE project IN (SELECT value FROM json_each(?)) GROUP BY kind, command ORDER BY 5 DESC, 2`,
        JSON.stringify(projects),
      )
      .map((row) => ({ ...row, isPartial: row.isPartial === 1 }));
  }

  /** The digests in which a signal's command succeeded in one of these projects, the latest first. */
  successesOf(
    signal: string,
    projects: readonly number[],
    limit: number,
  ): { digest: number; project: number }[] {
    return this.database.all(
      `SELECT digest, project FROM signals WHERE signal = ? AND project IN (SELECT value FROM json_each(?))
         AND succeededAt IS NOT NULL ORDER BY succeededAt DESC, digest DESC LIMIT CAST(? AS INTEGER)`,
      signal,
      JSON.stringify(projects),
      limit,
    );
  }

  /** The failure signatures that hold a text, or that make up at least half of it. The closest in length come first. */
  signaturesAround(text: string, limit: number): string[] {
    return this.database.column<string>(
      `SELECT text AS value FROM signatures WHERE instr(text, ?1) OR (instr(?1, text) AND length(text) * 2 >= length(?1))
       ORDER BY abs(length(text) - length(?1)), text LIMIT CAST(?2 AS INTEGER)`,
      text,
      limit,
    );
  }

  /** The turns in which an error with this signature showed. */
  failuresWith(signature: string, filter: FailureFilter): [digest: number, time: number | null][] {
    const { sql, values, period } = realFailures(
      filter,
      "signature = (SELECT id FROM signatures WHERE text = ?)",
    );
    const row = this.database.get<{ list: string }>(
      `SELECT json_group_array(json_array(digest, time)) AS list FROM (${sql}) WHERE ${IN_PERIOD}`,
      ...values,
      signature,
      ...period,
    );
    return JSON.parse(row?.list ?? "[]");
  }

  /** The signatures that showed in several sessions, the most widespread first, and then those that come early in a turn. */
  repeatedFailures(
    filter: FailureFilter,
    limit: number,
  ): { signature: string; sessions: number; lastTime: number | null }[] {
    const { sql, values, period } = realFailures(filter);
    return this.database.all(
      `SELECT text AS signature, count(DISTINCT session) AS sessions, max(time) AS lastTime
       FROM (${sql}) AS seen JOIN signatures ON id = seen.signature WHERE ${IN_PERIOD}
       GROUP BY id HAVING sessions > 1 ORDER BY sessions DESC, lastTime DESC, avg(position), text LIMIT CAST(? AS INTEGER)`,
      ...values,
      ...period,
      limit,
    );
  }

  /** The main threads' next turns after a digest, in the other sessions of its project. */
  turnsAfter(digest: number, count: number): TurnDigest[] {
    const of = (column: string) => `(SELECT ${column} FROM digests WHERE id = ?1)`;
    const rest = `WHERE agent = '' AND project = ${of("project")} AND time > ${of("time")} AND session != ${of("session")}
      ORDER BY time LIMIT CAST(?2 AS INTEGER)`;
    return this.#select(rest, digest, count) as TurnDigest[];
  }

  #select(rest: string, ...values: SqlValue[]): Digest[] {
    type Row = {
      id: number;
      data: PackedDigest;
      owner: string | null;
      abandoned: number;
      branch: string | null;
    };
    return this.database
      .all<Row>(
        `SELECT digests.id, data, sessions.json AS owner, abandoned, branch
         FROM digests LEFT JOIN sessions ON sessions.id = session ${rest}`,
        ...values,
      )
      .map(({ id, data, owner, abandoned, branch }) =>
        Object.assign(
          unpackDigest(data),
          owner && { ...JSON.parse(owner), abandoned: abandoned === 1, branch },
          { id },
        ),
      );
  }
}
