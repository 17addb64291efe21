import type { ListKey, StoredObservation as Observation } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import type { StoredEdge } from "./tables.js";

const MOST_KEPT = 8;

/** Changes the stored graph. */
export class GraphWriter<Edge extends StoredEdge> {
  /** The observations that came, went or differ, by project. `added` is set for the first few that are all new. */
  readonly outdated = new Map<string, { time: number; added?: Observation }[]>();
  readonly #database: Database;
  /** Emptied whenever list items are deleted, since an empty list goes with its last item. */
  readonly #listRows = new Map<string, number>();

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  /**
   * Sets all observations of one origin, and touches only those that differ.
   * Where several origins give one id, the first in alphabetical order is shown.
   *
   * @param places - Set only the observations at these places.
   */
  replace(origin: string, observations: readonly Observation[], places?: readonly string[]): void {
    const database = this.#database;
    this.#listRows.clear();
    const wanted = new Map(observations.map((each) => [JSON.stringify(each), each]));
    const sql = "SELECT row, id, json FROM observations WHERE";
    const [condition, ...chosen] = places
      ? ["+origin = ? AND place IN (SELECT value FROM json_each(?))", origin, JSON.stringify(places)]
      : ["origin = ?", origin];
    const known = database.all<{ row: number; id: string; json: string }>(`${sql} ${condition}`, ...chosen);
    for (const { row, id, json } of known) {
      if (wanted.delete(json)) continue;
      this.#outdate(id);
      database.run("DELETE FROM observations WHERE row = ?", row);
      this.#showFirst(id);
    }
    for (const [json, each] of wanted) {
      this.insert(origin, each, json);
      if (this.#outdate(each.id, each) > 1) this.#showFirst(each.id);
    }
  }

  /** Adds an observation whose id is new, for a caller that links it itself, and returns its row. */
  insert(origin: string, observation: Observation, json = JSON.stringify(observation)): number {
    const {
      id,
      project,
      projectId = project,
      time,
      sequence = 0,
      type,
      sessionId,
      place,
      sha,
      playbookId,
    } = observation;
    const lookups = [sessionId, place, sha?.slice(0, 7), playbookId].map((value) => value ?? null);
    const sql = "INSERT INTO observations VALUES (NULL, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    return this.#database.insert(sql, origin, id, projectId, project, time, sequence, type, ...lookups, json);
  }

  /**
   * Notes where an origin is. With an empty `root` it is nowhere.
   *
   * @returns The origins for which {@link repositoryAt} now answers differently.
   */
  setHome(origin: string, home: { root: string; projectId: string }): string[] {
    const database = this.#database;
    const known = database.get<{ root: string }>("SELECT root FROM homes WHERE origin = ?", origin);
    const roots = [...new Set([known?.root, home.root])].flatMap((root) => root || []);
    const before = roots.map((root) => this.repositoryAt(root));
    if (home.root)
      database.run("INSERT OR REPLACE INTO homes VALUES (?, ?, ?)", origin, home.root, home.projectId);
    else if (known) database.run("DELETE FROM homes WHERE origin = ?", origin);
    const sql = "SELECT origin AS value FROM homes WHERE root = ?1 AND projectId = ?1";
    return roots
      .filter((root, at) => this.repositoryAt(root) !== before[at])
      .flatMap((root) => database.column<string>(sql, root));
  }

  /** The id by which any origin knows the repository in a folder. Others know only the folder. */
  repositoryAt(root: string): string | undefined {
    const sql =
      "SELECT projectId FROM homes WHERE root = ? AND projectId NOT IN (root, '') ORDER BY projectId LIMIT 1";
    return this.#database.get<{ projectId: string }>(sql, root)?.projectId;
  }

  /** Drops a project's edges and list items from one time to another. */
  unlink(scope: string, from: number, to: number): void {
    this.#listRows.clear();
    const owners = "owner IN (SELECT row FROM observations WHERE scope = ? AND time BETWEEN ? AND ?)";
    for (const table of ["edges", "listItems"])
      this.#database.run(`DELETE FROM ${table} WHERE ${owners}`, scope, from, to);
  }

  /** A project's first observations between two times: `count`, and any more that share the last one's time. */
  next(scope: string, from: number, to: number, count: number): { row: number; observation: Observation }[] {
    const shown = "FROM observations WHERE scope = ?1 AND time >= ?2 AND NOT hidden";
    const last = `SELECT max(time) FROM (SELECT time ${shown} AND time <= ?4 ORDER BY time LIMIT CAST(?3 AS INTEGER))`;
    return this.#database
      .all<{ row: number; json: string }>(
        `SELECT row, json ${shown} AND time <= (${last}) ORDER BY time`,
        scope,
        from,
        count,
        to,
      )
      .map(({ row, json }) => ({ row, observation: JSON.parse(json) }));
  }

  /** The sessions that have an observation in a project between two times. */
  sessionsBetween(scope: string, from: number, to: number): string[] {
    const sql = `SELECT DISTINCT sessionId AS value FROM observations
      WHERE scope = ? AND time BETWEEN ? AND ? AND sessionId IS NOT NULL`;
    return this.#database.column<string>(sql, scope, from, to);
  }

  /** Keeps what linking an observation gave. */
  link(row: number, time: number, edges: readonly Edge[], lists: readonly number[]): void {
    for (const [position, edge] of edges.entries()) {
      const { type, source, target, confidence } = edge;
      const sql = "INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
      this.#database.run(sql, row, position, type, source, target, confidence, time, JSON.stringify(edge));
    }
    const sql = "INSERT OR IGNORE INTO listItems SELECT value, ?, ? FROM json_each(?)";
    this.#database.run(sql, time, row, JSON.stringify(lists));
  }

  /** The row of a list, which is made if it is new. */
  list({ kind, name, scope }: ListKey): number {
    const key = `${kind}\n${scope}\n${name}`;
    const sql = "SELECT id FROM lists WHERE kind = ? AND name = ? AND scope = ?";
    const row =
      this.#listRows.get(key) ??
      this.#database.get<{ id: number }>(sql, kind, name, scope)?.id ??
      this.#database.insert("INSERT INTO lists VALUES (NULL, ?, ?, ?)", kind, name, scope);
    this.#listRows.set(key, row);
    return row;
  }

  /** Returns how many origins give the id. */
  #outdate(id: string, added?: Observation): number {
    const sql = "SELECT scope, time FROM observations WHERE id = ?";
    const sameId = this.#database.all<{ scope: string; time: number }>(sql, id);
    for (const { scope, time } of sameId) {
      const changes = this.outdated.get(scope) ?? [];
      this.outdated.set(scope, changes);
      // A first build would otherwise keep every observation in memory.
      changes.push(sameId.length === 1 && changes.length < MOST_KEPT ? { time, added } : { time });
    }
    return sameId.length;
  }

  #showFirst(id: string): void {
    const first = "SELECT min(origin) FROM observations WHERE id = ?1";
    this.#database.run(`UPDATE observations SET hidden = origin != (${first}) WHERE id = ?1`, id);
  }
}
