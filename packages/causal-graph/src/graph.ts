import { MultiDirectedGraph } from "graphology";
import { linkObservations } from "./link/link.js";
import {
  byTime,
  type Edge,
  type EdgeAttributes,
  type EdgeType,
  filesOf,
  type GraphData,
  type GraphNode,
  type NodeAttributes,
  nodeKey,
  type Observation,
  refOf,
  type Session,
  scopeOf,
  titleOf,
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

/** Pairs grow with the square, so only an observation's first concepts make them. */
const MOST_PAIRED_CONCEPTS = 12;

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
  const builder = new Builder(graph, sessions);
  for (const observation of ordered) builder.add(observation);

  const add = ({ source, target, ...attributes }: Edge) =>
    graph.hasNode(source) && graph.hasNode(target) && builder.connect(source, target, attributes);
  if (options.edges) for (const edge of options.edges) add(edge);
  else for (const { edges } of linkObservations(ordered)) edges.forEach(add);
  return graph;
}

function checked(observation: Observation, position: number): Observation {
  const { id, project, time } = observation;
  if (typeof id === "string" && typeof project === "string" && Number.isFinite(time)) return observation;
  throw new TypeError(
    `buildGraph: the observation at index ${position} needs a string id, a string project and a time in epoch milliseconds`,
  );
}

/** Adds the nodes, and the edges that only restate an observation. */
class Builder {
  readonly #graph: CausalGraph;
  readonly #sessions: ReadonlyMap<string, Session>;
  /** `co_occurs` and `part_of` edges, of which there is one for a pair. */
  readonly #pairs = new Map<string, EdgeAttributes>();

  constructor(graph: CausalGraph, sessions: ReadonlyMap<string, Session>) {
    this.#graph = graph;
    this.#sessions = sessions;
  }

  add(observation: Observation): void {
    const key = nodeKey.observation(observation.id);
    if (this.#graph.hasNode(key))
      throw new TypeError(`buildGraph: two observations have the id ${observation.id}`);
    const [label, ref, scope] = [titleOf(observation), refOf(observation), scopeOf(observation)];
    const stated = (type: EdgeType, text: string) => ({
      type,
      weight: 1,
      confidence: 1,
      evidence: { text, ref },
    });
    this.#graph.addNode(key, { type: "observation", label, ref, observation });
    const project = this.#node(nodeKey.project(scope), { type: "project", label: observation.project, ref });

    if (observation.sessionId !== undefined) {
      const id = observation.sessionId;
      const { title, status, ref: own } = this.#sessions.get(id) ?? {};
      const session = this.#node(nodeKey.session(id), {
        type: "session",
        label: title || id,
        ref: own ?? ref,
        status,
      });
      this.connect(key, session, stated("produced_by", label));
      this.#pair(session, project, stated("part_of", label));
    }
    const changed = new Set(observation.filesModified);
    for (const path of filesOf(observation)) {
      const file = this.#node(nodeKey.file(scope, path), { type: "file", label: path, ref });
      this.connect(key, file, stated("touches", `${changed.has(path) ? "Changed" : "Read"} ${path}`));
    }
    const tagged = stated("relates_to", label);
    const concepts = [...new Set(observation.concepts)].map((tag) =>
      this.#node(nodeKey.concept(tag), { type: "concept", label: tag, ref }),
    );
    for (const concept of concepts) this.connect(key, concept, tagged);
    const paired = concepts.slice(0, MOST_PAIRED_CONCEPTS).sort();
    for (const [position, first] of paired.entries()) {
      for (const second of paired.slice(position + 1)) this.#pair(first, second, stated("co_occurs", label));
    }
  }

  /** Graphology's own edge keys are random and long. These are the same in every build. */
  connect(source: string, target: string, attributes: EdgeAttributes): void {
    this.#graph.addDirectedEdgeWithKey(this.#graph.size, source, target, attributes);
  }

  #node(key: string, attributes: NodeAttributes): string {
    if (!this.#graph.hasNode(key)) this.#graph.addNode(key, attributes);
    return key;
  }

  #pair(source: string, target: string, attributes: EdgeAttributes): void {
    const pair = `${source}\n${target}`;
    const known = this.#pairs.get(pair);
    if (known?.type === "co_occurs") known.weight++;
    if (known) return;
    this.#pairs.set(pair, attributes);
    this.connect(source, target, attributes);
  }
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
