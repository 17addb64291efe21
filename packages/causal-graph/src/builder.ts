import {
  type EdgeAttributes,
  type EdgeType,
  filesOf,
  type NodeAttributes,
  type NodeType,
  nodeKey,
  type Observation,
  refOf,
  type Session,
  scopeOf,
  titleOf,
} from "./model.js";

/** Pairs grow with the square, so only an observation's first concepts make them. */
const MOST_PAIRED_CONCEPTS = 12;

/** What a graph is built into. */
export interface Sink {
  hasNode(key: string): boolean;
  addNode(key: string, attributes: NodeAttributes): void;
  addEdge(source: string, target: string, attributes: EdgeAttributes): void;
}

/** Adds the nodes, and the edges that only restate an observation. */
export class Builder {
  readonly #graph: Sink;
  readonly #sessions: ReadonlyMap<string, Session>;
  /** `co_occurs` and `part_of` edges, of which there is one for a pair. */
  readonly #pairs = new Map<string, EdgeAttributes>();

  constructor(graph: Sink, sessions: ReadonlyMap<string, Session>) {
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
      this.#graph.addEdge(key, session, stated("produced_by", label));
      this.#pair(session, project, stated("part_of", label));
    }
    const changed = new Set(observation.filesModified);
    for (const path of filesOf(observation)) {
      const file = this.#node(nodeKey.file(scope, path), { type: "file", label: path, ref });
      this.#graph.addEdge(key, file, stated("touches", `${changed.has(path) ? "Changed" : "Read"} ${path}`));
    }
    const tagged = stated("relates_to", label);
    const concepts = [...new Set(observation.concepts)].map((tag) =>
      this.#node(nodeKey.concept(tag), { type: "concept", label: tag, ref }),
    );
    for (const concept of concepts) this.#graph.addEdge(key, concept, tagged);
    const paired = concepts.slice(0, MOST_PAIRED_CONCEPTS).sort();
    for (const [position, first] of paired.entries()) {
      for (const second of paired.slice(position + 1)) this.#pair(first, second, stated("co_occurs", label));
    }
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
    this.#graph.addEdge(source, target, attributes);
  }
}

/** How many nodes and edges of each type a graph would have before any edge is inferred. It keeps no observation. */
export function countGraph(observations: Iterable<Observation>): {
  nodes: Record<NodeType, number>;
  edges: Partial<Record<EdgeType, number>>;
} {
  const keys = new Set<string>();
  const nodes = { observation: 0, session: 0, project: 0, concept: 0, file: 0 };
  const edges: Partial<Record<EdgeType, number>> = {};
  const sink: Sink = {
    hasNode: (key) => keys.has(key),
    addNode(key, { type }) {
      keys.add(key);
      nodes[type]++;
    },
    addEdge(_, __, { type }) {
      edges[type] = (edges[type] ?? 0) + 1;
    },
  };
  const builder = new Builder(sink, new Map());
  for (const observation of observations) builder.add(observation);
  return { nodes, edges };
}
