import type { ListKey, StoredObservation as Observation, ObservationFilter } from "@backtrail/schema";
import type { Condition } from "../catalog/session-filter.js";
import { Projection } from "../projection/projection.js";
import type { SqlValue } from "../sqlite/driver.js";
import { GRAPH, type StoredEdge } from "./tables.js";
import { GraphWriter } from "./writer.js";

const LISTED = "IN (SELECT value FROM json_each(?))";
const LIST = "(SELECT id FROM lists WHERE kind = ? AND name = ? AND scope = ?)";
const NEWEST_FIRST = "time DESC, sequence DESC, id DESC";

/** Observations and the edges inferred between them, in a file of their own beside the index. */
export class GraphStore<Edge extends StoredEdge> extends Projection {
  /** @internal */
  static readonly layout = GRAPH;

  /** Starts a change, which `commit` ends. */
  writer(): GraphWriter<Edge> {
    return new GraphWriter(this.writing);
  }

  /** Those of these ids that exist. */
  find(ids: readonly string[]): Observation[] {
    return this.#select(`id ${LISTED}`, JSON.stringify(ids));
  }

  /** What is shown of a turn or an event. */
  at(place: string): Observation[] {
    return this.#select(
      "id IN (SELECT id FROM observations WHERE place = ?) ORDER BY time, sequence, id",
      place,
    );
  }

  /** The commits whose hash starts with the same seven digits. */
  commits(sha: string): Observation[] {
    return this.#select(`sha = ? ORDER BY ${NEWEST_FIRST}`, sha.slice(0, 7));
  }

  /** The newest first. With `words`, those that hold more of them anywhere come before all others. */
  list(filter: ObservationFilter, limit = Infinity, words: readonly string[] = []): Observation[] {
    const { sql, values } = conditionOf(filter);
    const held = words.length > 0 ? `${words.map(() => "(json LIKE ?)").join(" + ")} DESC,` : "";
    // Only rows are sorted, since their text is a hundred times larger.
    const rows = `SELECT row FROM observations WHERE ${sql}
      ORDER BY ${held} ${NEWEST_FIRST} LIMIT CAST(? AS INTEGER)`;
    return this.#select(
      `row IN (${rows}) ORDER BY ${NEWEST_FIRST}`,
      ...values,
      ...words.map((word) => `%${word}%`),
      Math.min(limit, 2 ** 31),
    );
  }

  /** The sessions that have such observations, the most recent first. */
  sessions(filter: ObservationFilter, limit: number): string[] {
    const { sql, values } = conditionOf(filter);
    return this.database.column<string>(
      `SELECT sessionId AS value FROM observations WHERE ${sql} AND sessionId IS NOT NULL
       GROUP BY sessionId ORDER BY max(time) DESC, sessionId LIMIT CAST(? AS INTEGER)`,
      ...values,
      Math.min(limit, 2 ** 31),
    );
  }

  /** Every observation, in no order. Only a few are in memory at once. */
  *all(): Generator<Observation> {
    const last =
      this.database.get<{ row: number | null }>("SELECT max(row) AS row FROM observations")?.row ?? 0;
    for (let row = 0; row < last; row += 1000) yield* this.#select("row > ?1 AND row <= ?1 + 1000", row);
  }

  /** The last observations of a list before a time, the newest first. */
  latest({ kind, name, scope }: ListKey, count: number, before = Number.MAX_SAFE_INTEGER): Observation[] {
    const sql = `SELECT json FROM listItems CROSS JOIN observations ON row = owner WHERE list = ${LIST} AND listItems.time < ?
      ORDER BY listItems.time DESC, sequence DESC, id DESC LIMIT CAST(? AS INTEGER)`;
    return this.#parse(sql, kind, name, scope, before, Math.min(count, 2 ** 31));
  }

  /** The observations on any of these lists that are nearest to a time. */
  nearest(lists: readonly ListKey[], time: number, count: number): Observation[] {
    const side = (condition: string, order: string) =>
      `SELECT * FROM (SELECT owner, abs(time - ?4) AS distance FROM listItems WHERE list = (SELECT id FROM lists
         WHERE kind = ?1 AND name = ?2 AND scope = ?3) AND time ${condition} ?4 ORDER BY time ${order} LIMIT CAST(?5 AS INTEGER))`;
    const sql = `${side("<=", "DESC")} UNION ALL ${side(">", "ASC")}`;
    const most = Math.min(count, 2 ** 31);
    const rows = lists
      .flatMap(({ kind, name, scope }) =>
        this.database.all<{ owner: number; distance: number }>(sql, kind, name, scope, time, most),
      )
      .sort((a, b) => a.distance - b.distance);
    return this.#select(
      `row ${LISTED}`,
      JSON.stringify([...new Set(rows.map(({ owner }) => owner))].slice(0, most)),
    );
  }

  /** How many observations a list holds. */
  size({ kind, name, scope }: ListKey): number {
    const sql = `SELECT count(*) AS count FROM listItems WHERE list = ${LIST}`;
    return this.database.get<{ count: number }>(sql, kind, name, scope)?.count ?? 0;
  }

  /** How many observations are on any of these lists. */
  sizeOfAll(lists: readonly ListKey[]): number {
    const sql = `SELECT count(DISTINCT owner) AS count FROM json_each(?) AS wanted CROSS JOIN lists CROSS JOIN listItems
      WHERE kind = wanted.value ->> 'kind' AND name = wanted.value ->> 'name' AND scope = wanted.value ->> 'scope'
        AND list = lists.id`;
    return this.database.get<{ count: number }>(sql, JSON.stringify(lists))?.count ?? 0;
  }

  /** The lists of a kind, in every project, that have one of these names. */
  lists(kind: string, names: readonly string[]): ListKey[] {
    const sql = `SELECT kind, name, scope FROM lists WHERE kind = ? AND name ${LISTED} ORDER BY scope, name`;
    return this.database.all<ListKey>(sql, kind, JSON.stringify(names));
  }

  /** The lists of a kind whose name has this ending. */
  listsEndingIn(kind: string, ending: string): ListKey[] {
    const sql =
      "SELECT kind, name, scope FROM lists WHERE kind = ?1 AND substr(name, -length(?2)) = ?2 ORDER BY scope, name";
    return this.database.all<ListKey>(sql, kind, ending);
  }

  /** The lists of a kind whose name is a path through a folder of this name. */
  listsBelow(kind: string, folder: string): ListKey[] {
    const sql =
      "SELECT kind, name, scope FROM lists WHERE kind = ? AND instr('/' || name, ?) > 0 ORDER BY scope, name";
    return this.database.all<ListKey>(sql, kind, `/${folder}/`);
  }

  /** Up to `limit` edges that leave a node, and as many that reach it. Reads come last, since they can be many. */
  edgesAt(key: string, limit: number): Edge[] {
    return ["source", "target"].flatMap((end) => {
      const sql = `SELECT json FROM edges WHERE ${end} = ?
        ORDER BY type = 'depends_on', confidence DESC, time, type, source, target LIMIT CAST(? AS INTEGER)`;
      return this.#parse<Edge>(sql, key, Math.min(limit, 2 ** 31));
    });
  }

  /** What replaced each of these decisions, by the id of the one that it replaced. */
  successors(
    ids: readonly string[],
  ): Map<string, { id: string; title: string; ref: string; timestamp: string }> {
    const sql = `SELECT substr(target, 5) AS replaced, observations.json FROM edges CROSS JOIN observations ON row = owner
      WHERE target IN (SELECT 'obs:' || value FROM json_each(?)) AND edges.type = 'supersedes' AND NOT hidden`;
    return new Map(
      this.database
        .all<{ replaced: string; json: string }>(sql, JSON.stringify(ids))
        .map(({ replaced, json }) => {
          const { id, title, ref, time }: Observation = JSON.parse(json);
          return [replaced, { id, title, ref, timestamp: new Date(time).toISOString() }];
        }),
    );
  }

  /** How many edges there are of each type. */
  countEdges(): Record<string, number> {
    const sql = "SELECT type, count(*) AS count FROM edges GROUP BY type";
    return Object.fromEntries(
      this.database.all<{ type: string; count: number }>(sql).map((row) => [row.type, row.count]),
    );
  }

  #select(rest: string, ...values: SqlValue[]): Observation[] {
    return this.#parse(`SELECT json FROM observations WHERE NOT hidden AND ${rest}`, ...values);
  }

  #parse<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return this.database.all<{ json: string }>(sql, ...values).map(({ json }) => JSON.parse(json));
  }
}

function conditionOf({ projects, types, since, playbookId, sessionIds }: ObservationFilter): Condition {
  const terms: [sql: string, ...values: SqlValue[]][] = [["NOT hidden"]];
  const names = JSON.stringify(projects);
  if (projects) terms.push([`(project COLLATE NOCASE ${LISTED} OR scope ${LISTED})`, names, names]);
  if (types) terms.push([`type ${LISTED}`, JSON.stringify(types)]);
  if (since !== undefined) terms.push(["time >= ?", since]);
  if (playbookId !== undefined) terms.push(["playbookId = ?", playbookId]);
  if (sessionIds) terms.push([`sessionId ${LISTED}`, JSON.stringify(sessionIds)]);
  return { sql: terms.map(([sql]) => sql).join(" AND "), values: terms.flatMap(([, ...values]) => values) };
}
