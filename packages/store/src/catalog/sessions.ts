import type { CachedTokens, SessionKey, ThreadFacts, Tokens } from "@backtrail/schema";
import { directoryKey } from "@backtrail/schema/log";
import { possibleCopiers } from "../link/kin.js";
import { factsOf, loadSegments } from "../link/member.js";
import type { Database } from "../sqlite/database.js";
import type { StreamProgress } from "../write/batch.js";
import { type Condition, conditionFor, type SessionFilter } from "./session-filter.js";

/** What is shown of a session but never filtered on. An unknown string is empty. */
export interface SessionSummary {
  cwd: string;
  filePath: string;
  title: string;
  model: string;
  gitBranch: string;
  slug: string;
  status: string;
  firstMessage: string;
  lastMessage: string;
  /** Its own and its sub-agents', not inherited ones. */
  tokens: Tokens;
  /** The sums of its own turns, and when the last began. Statistics then need not read the turns. */
  work: {
    turns: number;
    compactions: number;
    usage: (CachedTokens & { model: string })[];
    lastStart: number | null;
  };
  /** The gaps of over 30 minutes between its own turns, in epoch milliseconds. Absent when it has none. */
  pauses?: [from: number, to: number][];
}

/** An indexed session. Times are epoch milliseconds. */
export interface SessionRecord extends SessionKey, SessionSummary {
  /** Its row, which is valid until the index is rebuilt. */
  id: number;
  project: string;
  projectId: string;
  parentSessionId: string | null;
  forkTurn: number | null;
  startedAt: number | null;
  lastAt: number | null;
  modifiedAt: number;
  turnCount: number;
  /** A program ran it for its own ends. */
  automated: boolean;
}

/** Which sessions to list. Times select sessions that were active then. */
export interface SessionQuery extends SessionFilter {
  /** A directory in any spelling, without its subfolders. */
  exactDirectory?: string;
  since?: number;
  before?: number;
  /** Only those whose files were written then or later. */
  modifiedSince?: number;
  limit: number;
}

function listedBy(query: Omit<SessionQuery, "limit">): Condition {
  const { automated, exactDirectory, modifiedSince, since = null, before = null, ...filter } = query;
  const { sql, values } = conditionFor(filter);
  // Each is written out only when it is asked for, so that SQLite can use its index.
  const indexed = [
    automated === undefined ? "" : `AND ${automated ? "" : "NOT"} automated`,
    modifiedSince === undefined ? "" : `AND modifiedAt >= ${Number(modifiedSince)}`,
    exactDirectory === undefined ? "" : "AND directory = ?",
  ];
  const directory = exactDirectory === undefined ? [] : [exactDirectory && directoryKey(exactDirectory)];
  return {
    sql: `hasTurns AND ${sql} ${indexed.join(" ")} AND (? OR EXISTS (
      SELECT 1 FROM turns WHERE session = sessions.id AND NOT inherited
        AND turns.lastAt >= coalesce(?, turns.lastAt) AND turns.startedAt < coalesce(?, turns.startedAt + 1)))
      AND coalesce(lastAt >= ?, 1)`,
    values: [...values, ...directory, Number(since === null && before === null), since, before, since],
  };
}

/** Reads the sessions of one snapshot. */
export class SessionCatalog {
  readonly #database: Database;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  /** The most recently written first. */
  list(query: SessionQuery): SessionRecord[] {
    const { sql, values } = listedBy(query);
    return this.#select(
      `WHERE ${sql} ORDER BY modifiedAt DESC, lastAt DESC, sessionId LIMIT CAST(? AS INTEGER)`,
      ...values,
      Math.min(query.limit, 2 ** 31),
    );
  }

  /** How many sessions {@link list} would give without a limit. */
  count(query: Omit<SessionQuery, "limit">): number {
    const { sql, values } = listedBy(query);
    return (
      this.#database.column<number>(`SELECT count(*) AS value FROM sessions WHERE ${sql}`, ...values)[0] ?? 0
    );
  }

  /** By row. */
  get(id: number): SessionRecord | undefined {
    return this.#select("WHERE id = ?", id)[0];
  }

  /** The session with this whole id. Should several providers use it, one that has turns. */
  byId(sessionId: string, provider: string | null = null): SessionRecord | undefined {
    const where = "WHERE sessionId = ? AND provider = coalesce(?, provider) ORDER BY hasTurns DESC, provider";
    return this.#select(where, sessionId, provider)[0];
  }

  /** The sessions with this id, or else the first few whose ids start with it. */
  find(idOrPrefix: string): SessionRecord[] {
    const exact = this.#select("WHERE sessionId = ? ORDER BY hasTurns DESC, provider", idOrPrefix);
    if (exact.length > 0) return exact;
    const range = "WHERE sessionId > ?1 AND sessionId < ?1 || char(1114111) ORDER BY sessionId LIMIT 6";
    return this.#select(range, idOrPrefix);
  }

  /** The session that has a sub-agent with this id. Codex shows such ids as threads of their own. */
  findByAgent(agentId: string): SessionRecord | undefined {
    return this.#select("WHERE id = (SELECT session FROM streams WHERE role = ?)", `agent/${agentId}`)[0];
  }

  /** The shortest start of an id, of at least 8 characters, that no other session has. */
  shortId(sessionId: string): string {
    // The start of a date would soon name another session too.
    if (/^\d{4}-\d\d-\d\d/.test(sessionId)) return sessionId;
    const neighbours = this.#database.column<string>(
      `SELECT max(sessionId) AS value FROM sessions WHERE sessionId < ?1
       UNION ALL SELECT min(sessionId) FROM sessions WHERE sessionId > ?1`,
      sessionId,
    );
    let length = 8;
    while (
      length < sessionId.length &&
      neighbours.some((other) => other?.startsWith(sessionId.slice(0, length)))
    )
      length++;
    return sessionId.slice(0, length);
  }

  /** The rows of a project's sessions. It is the project of the longest of these directories that has any. */
  ofProjectAt(directories: readonly string[]): number[] {
    return this.#database.column<number>(
      `SELECT id AS value FROM sessions INDEXED BY sessionLabels WHERE projectId =
         (SELECT projectId FROM sessions INDEXED BY sessionLabels
          WHERE directory IN (SELECT value FROM json_each(?)) AND projectId != '' ORDER BY length(directory) DESC LIMIT 1)`,
      JSON.stringify(directories),
    );
  }

  /** The project and provider of each of these rows. */
  labels(ids: readonly number[]): Map<number, { project: string; provider: string }> {
    const rows = this.#database.column<string>(
      "SELECT id || ' ' || provider || ' ' || project AS value FROM sessions INDEXED BY sessionLabels WHERE id IN (SELECT value FROM json_each(?))",
      JSON.stringify(ids),
    );
    return new Map(
      rows.map((row) => {
        const [id, provider = "", ...project] = row.split(" ");
        return [Number(id), { provider, project: project.join(" ") }];
      }),
    );
  }

  /** Sessions whose last message, or last write if it has none, is older than `time`. */
  olderThan(time: number): SessionKey[] {
    return this.#database.all<SessionKey>(
      "SELECT provider, sessionId FROM sessions WHERE lastAt < ?1 OR (lastAt IS NULL AND modifiedAt BETWEEN 1 AND ?1)",
      time,
    );
  }

  /** Those of these sessions that have been forked. */
  forked(sessionIds: readonly string[]): string[] {
    const sql =
      "SELECT DISTINCT parentSessionId AS value FROM sessions WHERE parentSessionId IN (SELECT value FROM json_each(?))";
    return this.#database.column(sql, JSON.stringify(sessionIds));
  }

  /** Every indexed session, with or without turns. */
  keys(): (SessionKey & { id: number })[] {
    return this.#database.all("SELECT id, provider, sessionId FROM sessions");
  }

  /** Every indexed session with its place in time and among the others, which is several times cheaper than `list`. */
  outlines(): Pick<
    SessionRecord,
    "id" | "provider" | "sessionId" | "project" | "projectId" | "parentSessionId" | "startedAt" | "lastAt"
  >[] {
    const sql = `SELECT json_group_array(json_object('id', id, 'provider', provider, 'sessionId', sessionId, 'project', project,
      'projectId', projectId, 'parentSessionId', parentSessionId, 'startedAt', startedAt, 'lastAt', coalesce(lastAt, modifiedAt)
    )) AS list FROM sessions`;
    return JSON.parse(this.#database.get<{ list: string }>(sql)?.list ?? "[]");
  }

  /** The rows of the sessions that may hold copies of these, each of which lasted for one of `spans`. */
  possibleCopiers(sessionIds: readonly string[], spans: readonly (readonly [number, number])[]): Set<number> {
    return possibleCopiers(this.#database, sessionIds, spans);
  }

  /** How far each of a session's streams has been indexed. */
  streams({ provider, sessionId }: SessionKey): StreamProgress[] {
    return this.#database
      .all<{ progress: string; parser: string | null }>(
        `SELECT progress, parser FROM streams
         WHERE session = (SELECT id FROM sessions WHERE sessionId = ? AND provider = ?) ORDER BY file`,
        sessionId,
        provider,
      )
      .map((row) => ({ ...JSON.parse(row.progress), parser: row.parser }));
  }

  /** Every stream, with the row of its session. */
  allStreams(): (Omit<StreamProgress, "parser"> & { session: number })[] {
    const rows = this.#database.column<string>(
      "SELECT json_set(progress, '$.session', session) || '' AS value FROM streams",
    );
    return rows.map((row) => JSON.parse(row));
  }

  /** What a session's files say of one sub-agent. */
  factsOf(id: number, agentId: string): ThreadFacts {
    return factsOf(loadSegments(this.#database, id, agentId), agentId);
  }

  /** What a session's files say of each thread (`""` is the main one), and of its team's tasks. */
  facts(id: number): { threads: Map<string, ThreadFacts>; tasks: NonNullable<ThreadFacts["teamTask"]>[] } {
    const segments = loadSegments(this.#database, id);
    const agents = new Set(["", ...segments.flatMap((segment) => [...segment.facts.keys()])]);
    const latest = new Map(segments.map((segment) => [segment.stream, segment.facts.get("")?.teamTask]));
    return {
      threads: new Map([...agents].map((agent) => [agent, factsOf(segments, agent)])),
      tasks: [...latest.values()].filter((task) => task !== undefined),
    };
  }

  #select(rest: string, ...values: Parameters<Database["all"]>[1][]): SessionRecord[] {
    // Both objects are JSON text already, and joining them as text is several times faster than json_set.
    const row = this.#database.get<{ list: string | null }>(
      `SELECT group_concat(rtrim(json_object('id', id, 'provider', provider, 'sessionId', sessionId, 'project', project,
         'projectId', projectId, 'parentSessionId', parentSessionId, 'forkTurn', forkTurn, 'startedAt', startedAt,
         'lastAt', lastAt, 'modifiedAt', modifiedAt, 'turnCount', turnCount,
         'automated', json(iif(automated, 'true', 'false'))), '}') || ',' || substr(summary, 2)) AS list
       FROM (SELECT * FROM sessions ${rest})`,
      ...values,
    );
    return JSON.parse(`[${row?.list ?? ""}]`);
  }
}
