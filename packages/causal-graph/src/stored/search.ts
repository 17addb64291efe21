import { createTextIndex, distinctBy, parseQuery } from "@backtrail/ranking";
import type { ObservationFilter, StoredObservation } from "@backtrail/schema";
import type { CausalGraph } from "../graph.js";
import { type GraphNode, scopeOf } from "../model.js";
import { arcs } from "../query/history.js";
import { rankMatches } from "../query/rank.js";
import type { GraphSearchResult } from "../schemas.js";
import { commonFields, described, Excerpt, sessionIdOf } from "./excerpt.js";
import { type Format, type GraphSource, keyOf } from "./store.js";

/** How many observations are scored. In a larger history, those that hold the most words of the query. */
const CANDIDATES = 1000;
const MOST_WORDS = 16;
const LONGEST_ARC = 8;
const MOST_ARCS = 3;

export function sessionOf({ key, label, ref }: GraphNode) {
  const sessionId = sessionIdOf(key);
  return { sessionId, title: label === sessionId ? "" : label, ref };
}

/** The observations that fit a query best, or with a blank one the newest. `now` is in epoch milliseconds. */
export function graphSearch(
  source: GraphSource,
  query: string,
  options: Format &
    ObservationFilter & { also?: readonly string[]; limit: number; maxSessions: number; now: number },
): GraphSearchResult {
  const { projects, since, limit, maxSessions, now } = options;
  const most = Math.max(100, limit * 4);
  const wordings = [query, ...(options.also ?? [])].filter((wording) => wording.trim());
  const starts = [...new Set(wordings.flatMap(wordStartsOf))].slice(0, 2 * MOST_WORDS);
  const matches =
    wordings.length > 0
      ? matching(source.store.list({ projects, since }, Math.max(CANDIDATES, most), starts), wordings, most)
      : new Map(source.store.list({ projects, since }, most).map((note) => [note, 1]));

  const excerpt = new Excerpt(source, [...matches.keys()]);
  excerpt.follow([...matches.keys()], 5);
  const scores = new Map([...matches].map(([{ id }, score]) => [id, score]));
  const sessions = new Set<string | undefined>();
  const ranked = rankMatches(excerpt.graph(), scores, now)
    .filter(
      ({ observation: { sessionId, id } }) =>
        sessions.has(sessionId ?? id) || (sessions.size < maxSessions && sessions.add(sessionId ?? id)),
    )
    .slice(0, limit);
  const notes = ranked.map(({ observation }) => excerpt.note(keyOf(observation)));
  excerpt.followSessions(notes, LONGEST_ARC);

  const groups = new Map<string, GraphSearchResult["projects"][number]>();
  for (const [position, observation] of described(source, notes).entries()) {
    const scope = scopeOf(notes[position] as StoredObservation);
    const group = groups.get(scope) ?? { project: observation.project, observations: [] };
    groups.set(scope, group);
    group.observations.push({ ...observation, score: Number(ranked[position]?.score.toFixed(3)) });
  }
  const best = Math.max(...notes.map(({ id }) => scores.get(id) ?? 0));
  const fitting = notes.filter(({ id }) => (scores.get(id) ?? 0) >= best / 2);
  const found = wordings.length > 0 ? arcsAmong(excerpt.graph(), fitting) : [];
  return {
    ...commonFields(source, options, notes),
    query,
    arcs: found.map((arc) => arc.map(sessionOf)),
    projects: [...groups.values()],
  };
}

/** The stretches of arcs in which every session has one of these observations. */
function arcsAmong(graph: CausalGraph, notes: readonly StoredObservation[]): GraphNode[][] {
  const ids = new Set(notes.flatMap(({ sessionId }) => sessionId ?? []));
  const stretches = arcs(graph, ids).flatMap((arc) => {
    const own: GraphNode[][] = [[]];
    for (const session of arc) {
      if (ids.has(sessionIdOf(session.key))) own.at(-1)?.push(session);
      else own.push([]);
    }
    return own.filter(({ length }) => length > 1);
  });
  return distinctBy(stretches, (arc) => arc.map(({ key }) => key).join()).slice(0, MOST_ARCS);
}

/** What every form of each word starts with: "retry" and "retries" share "retr". */
function wordStartsOf(query: string): string[] {
  const terms = parseQuery(query).clauses.flatMap(({ tokens }) => tokens.flatMap((token) => token.terms));
  return [...new Set(terms.map((term) => term.replace(/(?<=...)[ie]$/, "")))].slice(0, MOST_WORDS);
}

/** The best notes, each with the sum of its scores for the wordings. */
function matching(
  notes: readonly StoredObservation[],
  wordings: readonly string[],
  limit: number,
): Map<StoredObservation, number> {
  const documents = notes.map((note) => {
    const { id, title, prompt, narrative, concepts = [], filesModified = [] } = note;
    return {
      id,
      note,
      text: [title, prompt, narrative, ...concepts, ...filesModified.slice(0, 20)].join("\n"),
    };
  });
  const index = createTextIndex(documents);
  const scores = new Map<StoredObservation, number>();
  for (const { document, score } of wordings.flatMap((wording) => index.search(wording, { limit })))
    scores.set(document.note, (scores.get(document.note) ?? 0) + score);
  return new Map([...scores].sort(([, a], [, b]) => b - a).slice(0, limit));
}
