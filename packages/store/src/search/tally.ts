import { groupBy, INTENTS } from "@backtrail/ranking";
import { NO_PROVIDER } from "@backtrail/schema";
import { PassageCatalog } from "../catalog/passages.js";
import { Label } from "../columns/layout.js";
import type { PartColumns } from "../columns/part-columns.js";
import { ACTION_TYPES, DIFF_SHAPES, isOfTypes } from "../events/identity.js";
import { LABELLED_EVENTS, STANDS } from "../events/selection.js";
import { withScratch } from "../kernel/kernel.js";
import type { Database } from "../sqlite/database.js";
import { Flag, KINDS } from "../tables/kinds.js";
import { PartCounts } from "./count-parts.js";
import type { Scope } from "./scope.js";

type Facet = "projects" | "providers" | "kinds" | "intents" | "types" | "shapes";

/** Some parts, counted by each value that a filter can ask for. A count is what that filter leaves of them. */
export interface Tally extends Record<Facet, Map<string, number>> {
  /** By the row of their session. An event counts for the session in which it happened. */
  sessions: Map<number, number>;
  /** Times in epoch milliseconds, each with the number of parts from its quarter of an hour. */
  times: Map<number, number>;
}

/** What the filters know of a part. */
interface Labels {
  project?: string | null;
  projectId?: string | null;
  provider?: string;
  intent?: string;
  type?: string;
  shape?: number;
}

/** Parts that have the same labels. A passage has those of all that it cites. */
type Group = { labels: Labels[]; count: number };

/** Counts parts of one snapshot. What it has read of the sessions serves every later search. */
export class Tallier {
  readonly #database: Database;
  readonly #columns: PartColumns;
  /** By row. Sessions with equal labels share one object, since thousands have only a few between them. */
  readonly #sessionLabels: (Labels | undefined)[];
  /** The name that most sessions of a repository give it, by its id. */
  readonly #usualNames: Map<string, string>;
  /** Each name, in lower case, with each repository that goes by it. */
  readonly #repositories: Set<string>;

  constructor(database: Database, columns: PartColumns, sessionCount: number) {
    this.#database = database;
    this.#columns = columns;
    this.#sessionLabels = new Array(sessionCount).fill(undefined);
    const rows = database.all<{ project: string; projectId: string; provider: string; ids: string }>(
      `SELECT project, projectId, provider, json_group_array(id) AS ids FROM sessions INDEXED BY sessionLabels
       GROUP BY 1, 2, 3 ORDER BY sum(count(*)) OVER (PARTITION BY project, projectId), project DESC`,
    );
    for (const { ids, ...labels } of rows)
      for (const id of JSON.parse(ids) as number[]) this.#sessionLabels[id] = labels;
    const known = rows.filter(({ projectId }) => projectId !== "");
    this.#usualNames = new Map(known.map(({ project, projectId }) => [projectId, project]));
    this.#repositories = new Set(known.map(({ project, projectId }) => repositoryKey(project, projectId)));
  }

  /** @param parts - In ascending order. */
  count(scope: Scope, parts: Int32Array): Tally {
    this.#columns.keepInKernel();
    return withScratch(() =>
      this.#tally(scope, new PartCounts(this.#columns, this.#sessionLabels.length, parts)),
    );
  }

  #tally(scope: Scope, counts: PartCounts): Tally {
    const columns = this.#columns;
    const sessions = new Map<number, number>();
    const ofSessions = new Map<Labels, number>();
    for (let session = 1; session < counts.sessions.length; session++) {
      const count = counts.sessions[session];
      if (!count) continue;
      sessions.set(session, count);
      add(ofSessions, this.#sessionLabels[session] ?? {}, count);
    }
    const groups: Group[] = Array.from(ofSessions, ([labels, count]) => ({ labels: [labels], count }));
    counts.labels.forEach((count, label) => {
      if (count === 0) return;
      const action = label >> Label.actionShift;
      const type = action === Label.lookUp ? undefined : ACTION_TYPES[action - 1];
      groups.push({ labels: [{ intent: INTENTS[(label & Label.intent) - 1], type }], count });
    });

    const others = groupBy(counts.others, (part) => {
      const kind = KINDS[columns.codeOf(part) & Flag.kind];
      return kind === "event" || kind === "wiki" ? kind : "action";
    });
    for (const { labels, parts } of eventLabels(this.#database, others.get("event") ?? [])) {
      groups.push({ labels: [labels], count: parts.length });
      if (labels.session) add(sessions, labels.session, parts.length);
    }
    const all = merged([
      ...groups,
      ...this.#actionGroups(others.get("action") ?? []),
      ...this.#passageGroups(scope, others.get("wiki") ?? []),
    ]);
    return {
      sessions,
      times: counts.times,
      kinds: new Map(KINDS.flatMap((kind, at) => (counts.kinds[at] ? [[kind, counts.kinds[at]]] : []))),
      // A name also selects its repository under any other name, so each repository is listed under one of them.
      projects: countBy(
        all,
        ({ project, projectId }) => this.#usualNames.get(projectId ?? "") ?? project,
        ({ project, projectId }, name) =>
          project?.toLowerCase() === name.toLowerCase() ||
          this.#repositories.has(repositoryKey(name, projectId)),
      ),
      providers: countBy(all, ({ provider }) => provider),
      intents: countBy(all, ({ intent }) => intent),
      shapes: countBy(all, ({ shape = 0 }) => DIFF_SHAPES[shape - 1]),
      types: countBy(
        all,
        ({ type }) => type,
        ({ type }, name) => type !== undefined && isOfTypes(type, [name]),
      ),
    };
  }

  /** The parts whose label does not tell what they stand for. One call can make several events, such as an edit and a push. */
  #actionGroups(parts: readonly number[]): Group[] {
    if (parts.length === 0) return [];
    const types = [...ACTION_TYPES, "decision", "rule"];
    const rows = this.#database.all<{ codes: string; count: number }>(
      `WITH wanted (session, part) AS (SELECT value ->> 0, value ->> 1 FROM json_each(?))
       SELECT codes, count(*) AS count FROM (SELECT json_group_array(DISTINCT code) AS codes FROM (
         SELECT part, type * 8 + shape AS code FROM wanted CROSS JOIN actions USING (session, part)
         UNION ALL SELECT rulings.part, (${ACTION_TYPES.length} + (type = 'rule')) * 8
           FROM wanted CROSS JOIN rulings ON rulings.part = wanted.part WHERE ${STANDS}
       ) GROUP BY part) GROUP BY codes`,
      JSON.stringify(parts.map((part) => [this.#columns.spans.sessionOf(part), part])),
    );
    return rows.map(({ codes, count }) => ({
      labels: (JSON.parse(codes) as number[]).map((code) => ({ type: types[code >> 3], shape: code & 7 })),
      count,
    }));
  }

  #passageGroups(scope: Scope, parts: readonly number[]): Group[] {
    if (parts.length === 0) return [];
    const columns = this.#columns;
    const citedBy = new PassageCatalog(this.#database).citedParts(parts);
    const cited = parts.map((passage) =>
      (citedBy.get(passage) ?? []).filter((part) => scope.acceptsCited(part)),
    );
    const all = [...new Set(cited.flat())];
    columns.loadDetails(all);
    const ofEvents = new Map(
      eventLabels(this.#database, all).flatMap(({ labels, parts }) => parts.map((part) => [part, labels])),
    );
    const labelsOf = (part: number): Labels =>
      ofEvents.get(part) ?? {
        ...this.#sessionLabels[columns.spans.sessionOf(part)],
        intent: INTENTS[columns.intentOf(part) - 1],
      };
    return cited.map((each) => ({
      labels: each.length > 0 ? each.map(labelsOf) : [{ provider: NO_PROVIDER }],
      count: 1,
    }));
  }
}

function repositoryKey(name: string, projectId: string | null | undefined): string {
  return `${name.toLowerCase()}\n${projectId}`;
}

function add<Key>(counts: Map<Key, number>, key: Key, count: number): void {
  counts.set(key, (counts.get(key) ?? 0) + count);
}

function merged(groups: readonly Group[]): Group[] {
  const known = new Map<string, Group>();
  for (const { labels, count } of groups) {
    const key = JSON.stringify(labels, ["project", "projectId", "provider", "intent", "type", "shape"]);
    known.set(key, { labels, count: count + (known.get(key)?.count ?? 0) });
  }
  return [...known.values()];
}

/** @param passes - Whether a filter for a name lets a part with these labels through. */
function countBy(
  groups: readonly Group[],
  nameOf: (labels: Labels) => string | null | undefined,
  passes = (labels: Labels, name: string) => nameOf(labels) === name,
): Map<string, number> {
  const counts = new Map<string, number>();
  const named = groups.filter(({ labels }) => labels.some(nameOf));
  for (const name of new Set(named.flatMap(({ labels }) => labels.flatMap((each) => nameOf(each) || [])))) {
    for (const { labels, count } of named)
      if (labels.some((each) => passes(each, name))) add(counts, name, count);
  }
  return counts;
}

/** The logged events among some parts, by their labels. */
function eventLabels(database: Database, parts: readonly number[]) {
  if (parts.length === 0) return [];
  const rows = database.all<Labels & { session: number | null; parts: string }>(
    `SELECT project, projectId, coalesce(provider, '${NO_PROVIDER}') AS provider, type, shape, session,
       json_group_array(part) AS parts FROM ${LABELLED_EVENTS}
     WHERE part IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3, 4, 5, 6`,
    JSON.stringify(parts),
  );
  return rows.map(({ parts, ...labels }) => ({ labels, parts: JSON.parse(parts) as number[] }));
}
