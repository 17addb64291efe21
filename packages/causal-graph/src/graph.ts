import { MultiDirectedGraph } from "graphology";
import { Builder, type Sink } from "./builder.js";
import { linkObservations } from "./link/link.js";
import {
  byTime,
  type Edge,
  type EdgeAttributes,
  type GraphData,
  type GraphNode,
  type NodeAttributes,
  type Observation,
  type Session,
} from "./model.js";

/** A graphology graph, so all of graphology's algorithms work on it. */
export type CausalGraph = MultiDirectedGraph<NodeAttributes, EdgeAttributes>;

/** Options of {@link buildGraph}. */
export interface BuildOptions {
  /** Titles, statuses and refs for the observations' sessions. */
  sessions?: Iterable<Session>;
  /** Edges that {@link linkObservations} inferred earlier, in place of linking. Those that lack an end are left out. */
  edges?: Iterable<Edge>;
}

/**
 * Builds the graph of some observations, which may come in any order.
 *
 * @throws TypeError for an observation that lacks its id, project or time, or repeats an id.
 * @example
 * const graph = buildGraph([{ id: "1", type: "discovery", project: "bakery", time: Date.now() }]);
 */
export function buildGraph(observations: Iterable<Observation>, options: BuildOptions = {}): CausalGraph {
  const graph: CausalGraph = new MultiDirectedGraph();
  const sessions = new Map([...(options.sessions ?? [])].map((session) => [session.id, session]));
  const ordered = [...observations].map(checked).sort(byTime);
  const sink: Sink = {
    hasNode: (key) => graph.hasNode(key),
    addNode: (key, attributes) => lighten(graph, graph.addNode(key, attributes)),
    // Graphology's own edge keys are random and long. These are the same in every build.
    addEdge: (source, target, attributes) =>
      graph.addDirectedEdgeWithKey(graph.size, source, target, attributes),
  };
  const addInferred = (edges: Iterable<Edge> = []) => {
    for (const { source, target, type, weight, confidence, evidence } of edges) {
      if (graph.hasNode(source) && graph.hasNode(target))
        sink.addEdge(source, target, { type, weight, confidence, evidence });
    }
  };
  // Linking comes first, so that its working memory is free again when the graph grows.
  const inferred = new Map<Observation, Edge[]>();
  if (!options.edges)
    for (const { observation, edges } of linkObservations(ordered)) inferred.set(observation, edges);
  const builder = new Builder(sink, sessions);
  for (const observation of ordered) {
    builder.add(observation);
    addInferred(inferred.get(observation));
    inferred.delete(observation);
  }
  addInferred(options.edges);
  return graph;
}

/**
 * Graphology lists a node's neighbours in plain objects, for each of which V8 makes a class per key. Objects with
 * no prototype are hash tables from the start, which saves a quarter of a large graph's memory and time.
 */
function lighten(graph: CausalGraph, key: string): void {
  const node = (graph as { _nodes?: Map<string, { in?: object; out?: object }> })._nodes?.get(key);
  if (node?.in && node.out) Object.assign(node, { in: Object.create(null), out: Object.create(null) });
}

function checked(observation: Observation, position: number): Observation {
  const { id, project, time } = observation;
  if (typeof id === "string" && typeof project === "string" && Number.isFinite(time)) return observation;
  throw new TypeError(
    `buildGraph: the observation at index ${position} needs a string id, a string project and a time in epoch milliseconds`,
  );
}

export function nodeOf(graph: CausalGraph, key: string): GraphNode {
  return { key, ...graph.getNodeAttributes(key) };
}

export function edgeOf(graph: CausalGraph, key: string): Edge {
  return { source: graph.source(key), target: graph.target(key), ...graph.getEdgeAttributes(key) };
}

/** The whole graph as plain data, or some of its nodes with the edges among them. */
export function toData(graph: CausalGraph, keys: Iterable<string> = graph.nodes()): GraphData {
  const kept = new Set([...keys].filter((key) => graph.hasNode(key)));
  return {
    nodes: [...kept].map((key) => nodeOf(graph, key)),
    edges: [...kept].flatMap((key) =>
      graph.filterOutEdges(key, (_, __, ___, target) => kept.has(target)).map((edge) => edgeOf(graph, edge)),
    ),
  };
}
