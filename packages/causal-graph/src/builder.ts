import {
  type EdgeAttributes,
  type EdgeType,
  type Evidence,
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

/** Adds the nodes, and the edges that only restate an observation. Keys and evidence are shared where they can be. */
export class Builder {
  readonly #sink: Sink;
  readonly #sessions: ReadonlyMap<string, Session>;
  readonly #concepts = new Map<string, string>();
  readonly #projects = new Map<string, ProjectNodes>();
  /** By the first concept's key, and then the second's. */
  readonly #pairs = new Map<string, Map<string, EdgeAttributes>>();

  constructor(sink: Sink, sessions: ReadonlyMap<string, Session>) {
    this.#sink = sink;
    this.#sessions = sessions;
  }

  add(observation: Observation): void {
    const key = nodeKey.observation(observation.id);
    if (this.#sink.hasNode(key))
      throw new TypeError(`buildGraph: two observations have the id ${observation.id}`);
    const evidence = { text: titleOf(observation), ref: refOf(observation) };
    const { text: label, ref } = evidence;
    this.#sink.addNode(key, { type: "observation", label, ref, observation });
    const scope = scopeOf(observation);
    const project = kept(this.#projects, scope, () => ({
      key: this.#node(nodeKey.project(scope), { type: "project", label: observation.project, ref }),
      sessions: new Map(),
      files: new Map(),
    }));

    const { sessionId } = observation;
    if (sessionId !== undefined) {
      const session = kept(project.sessions, sessionId, () =>
        this.#session(sessionId, project.key, evidence),
      );
      this.#sink.addEdge(key, session, stated("produced_by", evidence));
    }
    const changed = new Set(observation.filesModified);
    for (const path of filesOf(observation)) {
      const file = kept(project.files, path, () => ({
        key: this.#node(nodeKey.file(scope, path), { type: "file", label: path, ref }),
        read: `Read ${path}`,
        changed: `Changed ${path}`,
      }));
      this.#sink.addEdge(
        key,
        file.key,
        stated("touches", { text: changed.has(path) ? file.changed : file.read, ref }),
      );
    }
    this.#tag(key, [...new Set(observation.concepts)], evidence);
  }

  #session(id: string, project: string, evidence: Evidence): string {
    const { title, status, ref = evidence.ref } = this.#sessions.get(id) ?? {};
    const key = this.#node(nodeKey.session(id), { type: "session", label: title || id, ref, status });
    this.#sink.addEdge(key, project, stated("part_of", evidence));
    return key;
  }

  #tag(key: string, tags: readonly string[], evidence: Evidence): void {
    const concepts = tags.map((label) =>
      kept(this.#concepts, label, () =>
        this.#node(nodeKey.concept(label), { type: "concept", label, ref: evidence.ref }),
      ),
    );
    const tagged = stated("relates_to", evidence);
    for (const concept of concepts) this.#sink.addEdge(key, concept, tagged);
    const paired = concepts.slice(0, MOST_PAIRED_CONCEPTS).sort();
    for (const [position, first] of paired.entries()) {
      const partners = kept(this.#pairs, first, () => new Map<string, EdgeAttributes>());
      for (const second of paired.slice(position + 1)) {
        const known = partners.get(second);
        if (known) known.weight++;
        else
          this.#sink.addEdge(
            first,
            second,
            kept(partners, second, () => stated("co_occurs", evidence)),
          );
      }
    }
  }

  #node(key: string, attributes: NodeAttributes): string {
    if (!this.#sink.hasNode(key)) this.#sink.addNode(key, attributes);
    return key;
  }
}

interface ProjectNodes {
  key: string;
  sessions: Map<string, string>;
  files: Map<string, { key: string; read: string; changed: string }>;
}

function stated(type: EdgeType, evidence: Evidence): EdgeAttributes {
  return { type, weight: 1, confidence: 1, evidence };
}

function kept<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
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
