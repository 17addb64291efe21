import { groupBy } from "@backtrail/ranking";
import { type CausalGraph, edgeOf, nodeOf } from "../graph.js";
import { byTime, type Edge, type GraphNode, nodeKey, type Observation } from "../model.js";

/** One session of a timeline. */
export interface TimelineEntry {
  /** Its node. */
  session: GraphNode;
  /** The edge to the nearest session that it continues. */
  continues: Edge | null;
  /** The oldest first. */
  observations: Observation[];
}

function observationsWhere(
  graph: CausalGraph,
  accepts: (observation: Observation) => boolean,
): Observation[] {
  const found: Observation[] = [];
  graph.forEachNode((_, { observation }) => observation && accepts(observation) && found.push(observation));
  return found.sort(byTime);
}

/** The sessions that have an observation which `accepts` takes, the oldest first. */
export function timeline(
  graph: CausalGraph,
  accepts: (observation: Observation) => boolean = () => true,
): TimelineEntry[] {
  const observations = observationsWhere(graph, (each) => each.sessionId !== undefined && accepts(each));
  return [...groupBy(observations, ({ sessionId = "" }) => nodeKey.session(sessionId))].map(([key, own]) => ({
    session: nodeOf(graph, key),
    continues: predecessorOf(graph, key),
    observations: own,
  }));
}

function predecessorOf(graph: CausalGraph, session: string): Edge | null {
  const lastTimeOf = ({ target }: Edge) =>
    graph.reduceInNeighbors(
      target,
      (last, _, { observation }) => Math.max(last, observation?.time ?? last),
      -Infinity,
    );
  const edges = graph
    .filterOutEdges(session, (_, { type }) => type === "continues")
    .map((key) => edgeOf(graph, key));
  return edges.sort((a, b) => lastTimeOf(b) - lastTimeOf(a))[0] ?? null;
}

/** The runs of two or more sessions, each continuing the one before, that end in or pass through these sessions. */
export function arcs(graph: CausalGraph, sessionIds: Iterable<string>): GraphNode[][] {
  const found = [...new Set(sessionIds)]
    .map(nodeKey.session)
    .filter((key) => graph.hasNode(key))
    .map((last) => {
      const arc = new Set([last]);
      // A set visits what is added to it meanwhile.
      for (const key of arc) arc.add(predecessorOf(graph, key)?.target ?? key);
      return [...arc].reverse();
    });
  const continued = new Set(found.flatMap((arc) => arc.slice(0, -1)));
  return found
    .filter((arc) => arc.length > 1 && !continued.has(arc.at(-1) ?? ""))
    .map((arc) => arc.map((key) => nodeOf(graph, key)));
}

/** The observations of a playbook by time, in runs. A run is a stretch within one session. */
export function playbookRuns(graph: CausalGraph, playbookId: string): Observation[][] {
  const runs: Observation[][] = [];
  for (const observation of observationsWhere(graph, (each) => each.playbookId === playbookId)) {
    const run = runs.at(-1);
    if (run && run[0]?.sessionId === observation.sessionId) run.push(observation);
    else runs.push([observation]);
  }
  return runs;
}
