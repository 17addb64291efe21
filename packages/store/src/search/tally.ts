import { INTENTS } from "@backtrail/ranking";
import { PassageCatalog } from "../catalog/passages.js";
import type { PartColumns } from "../columns/part-columns.js";
import { firstAbove } from "../columns/sorted.js";
import { ACTION_TYPES, DIFF_SHAPES, isOfTypes } from "../events/identity.js";
import { LABELLED_EVENTS, STANDS } from "../events/selection.js";
import type { Database } from "../sqlite/database.js";
import { Flag, KINDS } from "../tables/kinds.js";
import { PartCounts, type Stretch } from "./count-parts.js";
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
  provider?: string | null;
  intent?: string;
  type?: string;
  shape?: number;
}

/** Parts that have the same labels. A passage has those of all that it cites. */
type Group = { labels: Labels[]; count: number };

/** @param parts - In ascending order. */
export function tallyOf(database: Database, columns: PartColumns, scope: Scope, parts: Int32Array): Tally {
  const counts = new PartCounts(columns, parts);
  const { stretches, kinds, intents } = counts;
  const sessions = new Map<number, number>();
  const loose: number[] = [];
  for (const { session, from, to } of stretches) {
    if (session !== 0) add(sessions, session, to - from);
    else for (const part of parts.subarray(from, to)) loose.push(part);
  }
  const isPassage = (part: number) => KINDS[columns.codeOf(part) & Flag.kind] === "wiki";
  const passages = new PassageCatalog(database);
  const cited = loose
    .filter(isPassage)
    .map((part) => passages.citedParts(part).filter((each) => scope.acceptsCited(each)));
  const owners = cited.flat().map((part) => columns.spans.sessionOf(part));
  const ofSessions = sessionLabels(database, [...new Set([...sessions.keys(), ...owners])]);
  const ofEvents = eventLabels(database, [...loose, ...cited.flat()]);
  const labelsOf = (part: number): Labels =>
    ofEvents.get(part) ?? {
      ...ofSessions.get(columns.spans.sessionOf(part)),
      intent: INTENTS[columns.labelOf(part) - 1],
    };

  const groups: Group[] = actionGroups(database, parts, stretches);
  for (const [session, count] of sessions) groups.push({ labels: [ofSessions.get(session) ?? {}], count });
  for (const [at, intent] of INTENTS.entries())
    groups.push({ labels: [{ intent }], count: intents[at + 1] ?? 0 });
  for (const each of cited) groups.push({ labels: each.map(labelsOf), count: 1 });
  for (const part of loose) {
    const labels = ofEvents.get(part);
    if (labels) groups.push({ labels: [labels], count: 1 });
    if (labels?.session) add(sessions, labels.session, 1);
  }
  const counted = merged(groups);
  const by = (nameOf: (labels: Labels) => string | null | undefined) =>
    countBy(counted, nameOf, (labels, name) => nameOf(labels) === name);
  return {
    sessions,
    times: counts.times(),
    kinds: new Map(KINDS.flatMap((kind, at) => (kinds[at] ? [[kind, kinds[at]]] : []))),
    projects: countProjects(database, counted),
    providers: by(({ provider }) => provider),
    intents: by(({ intent }) => intent),
    shapes: by(({ shape = 0 }) => DIFF_SHAPES[shape - 1]),
    types: countBy(
      counted,
      ({ type }) => type,
      ({ type }, name) => type !== undefined && isOfTypes(type, [name]),
    ),
  };
}

function add<Key>(counts: Map<Key, number>, key: Key, count: number): void {
  counts.set(key, (counts.get(key) ?? 0) + count);
}

/** Thousands of sessions have only a few labels between them. */
function merged(groups: readonly Group[]): Group[] {
  const known = new Map<string, Group>();
  for (const { labels, count } of groups) {
    if (count === 0) continue;
    const key = JSON.stringify(labels, ["project", "projectId", "provider", "intent", "type", "shape"]);
    known.set(key, { labels, count: count + (known.get(key)?.count ?? 0) });
  }
  return [...known.values()];
}

function countBy(
  groups: readonly Group[],
  nameOf: (labels: Labels) => string | null | undefined,
  passes: (labels: Labels, name: string) => boolean,
): Map<string, number> {
  const names = new Set(groups.flatMap(({ labels }) => labels.flatMap((each) => nameOf(each) || [])));
  const countOf = (name: string) =>
    groups.reduce(
      (sum, { labels, count }) => sum + (labels.some((each) => passes(each, name)) ? count : 0),
      0,
    );
  return new Map(Array.from(names, (name) => [name, countOf(name)]));
}

/** A name also selects its repository under any other name, so each repository is listed under one of them. */
function countProjects(database: Database, groups: readonly Group[]): Map<string, number> {
  const known = database.all<{ project: string; projectId: string }>(
    `SELECT project, projectId FROM sessions INDEXED BY sessionLabels WHERE projectId != ''
     GROUP BY 1, 2 ORDER BY count(*), project DESC`,
  );
  const usualNames = new Map(known.map(({ project, projectId }) => [projectId, project]));
  const repositories = new Set(
    known.map(({ project, projectId }) => `${project.toLowerCase()}\n${projectId}`),
  );
  return countBy(
    groups,
    ({ project, projectId }) => usualNames.get(projectId ?? "") ?? project,
    ({ project, projectId }, name) =>
      project?.toLowerCase() === name.toLowerCase() ||
      repositories.has(`${name.toLowerCase()}\n${projectId}`),
  );
}

function sessionLabels(database: Database, ids: readonly number[]): Map<number, Labels> {
  const rows = database.all<Labels & { ids: string }>(
    `SELECT project, projectId, provider, json_group_array(id) AS ids FROM sessions INDEXED BY sessionLabels
     WHERE id IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3`,
    JSON.stringify(ids),
  );
  return new Map(
    rows.flatMap(({ ids, ...labels }) => (JSON.parse(ids) as number[]).map((id) => [id, labels])),
  );
}

function eventLabels(
  database: Database,
  parts: readonly number[],
): Map<number, Labels & { session: number | null }> {
  if (parts.length === 0) return new Map();
  const rows = database.all<Labels & { session: number | null; parts: string }>(
    `SELECT project, projectId, provider, type, shape, session, json_group_array(part) AS parts FROM ${LABELLED_EVENTS}
     WHERE part IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3, 4, 5, 6`,
    JSON.stringify(parts),
  );
  return new Map(
    rows.flatMap(({ parts, ...labels }) => (JSON.parse(parts) as number[]).map((part) => [part, labels])),
  );
}

/** The parts that stand for events in transcripts. One call can make several, such as an edit and a push. */
function actionGroups(database: Database, parts: Int32Array, stretches: readonly Stretch[]): Group[] {
  const ranges = stretches.map(({ session, from, to }) => [session, parts[from], parts[to - 1]]);
  const [list = "[]"] = database.column<string>(
    `SELECT json_group_array(part * 256 + actions.type * 8 + shape) AS value FROM json_each(?) AS range
     CROSS JOIN actions ON session = range.value ->> 0 AND part BETWEEN range.value ->> 1 AND range.value ->> 2`,
    JSON.stringify(ranges),
  );
  const codesOfParts = new Map<number, string>();
  const isMatch = (part: number) => parts[firstAbove(parts, parts.length, 1, part) - 1] === part;
  for (const action of [...(JSON.parse(list) as number[]), ...rulingCodes(database, isMatch)]) {
    const part = Math.floor(action / 256);
    if (isMatch(part)) codesOfParts.set(part, `${codesOfParts.get(part) ?? ""} ${action % 256}`);
  }
  const counts = new Map<string, number>();
  for (const codes of codesOfParts.values()) add(counts, codes, 1);
  const types = [...ACTION_TYPES, "decision", "rule"];
  const labelsOf = (code: string) => ({ type: types[Number(code) >> 3], shape: Number(code) & 7 });
  return Array.from(counts, ([codes, count]) => ({ labels: codes.trim().split(" ").map(labelsOf), count }));
}

/** Decisions and rules, coded as actions of two further types. Few match, so only those are asked whether they stand. */
function rulingCodes(database: Database, isMatch: (part: number) => boolean): number[] {
  const [all = "[]"] = database.column<string>("SELECT json_group_array(part) AS value FROM rulings");
  const matching = (JSON.parse(all) as number[]).filter(isMatch);
  if (matching.length === 0) return [];
  return database.column<number>(
    `SELECT part * 256 + (${ACTION_TYPES.length} + (type = 'rule')) * 8 AS value FROM rulings
     WHERE part IN (SELECT value FROM json_each(?)) AND ${STANDS}`,
    JSON.stringify(matching),
  );
}
