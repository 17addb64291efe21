import { RECALL_END, RECALL_START, type StoredObservation } from "@backtrail/schema";
import { buildGraph, type CausalGraph, toData } from "../graph.js";
import { type Edge, nodeKey, scopeOf } from "../model.js";
import { toDot, toMermaid } from "../output/formats.js";
import { causeAndEffect } from "../query/neighbors.js";
import type { Observation } from "../schemas.js";
import { type Format, type GraphSource, idOf, keyOf } from "./store.js";

/** The part of a stored graph that one question needs. */
export class Excerpt {
  readonly #source: GraphSource;
  readonly #notes = new Map<string, StoredObservation>();
  readonly #edges = new Map<string, Edge>();
  readonly #followed = new Map<string, Edge[]>();

  constructor(source: GraphSource, notes: readonly StoredObservation[] = []) {
    this.#source = source;
    this.add(notes);
  }

  add(notes: readonly StoredObservation[]): void {
    for (const note of notes) this.#notes.set(note.id, note);
  }

  /** One that has been added. */
  note(key: string): StoredObservation {
    return this.#notes.get(idOf(key)) as StoredObservation;
  }

  /** Adds the best inferred edges of each observation, and returns the observations that they lead to. */
  follow(notes: readonly StoredObservation[], most: number): StoredObservation[] {
    const ends = notes
      .flatMap((note) => this.#addEdges(keyOf(note), most))
      .flatMap(({ source, target }) => [source, target]);
    const reached = this.#source.store.find(
      [...new Set(ends.map(idOf))].filter((id) => !this.#notes.has(id)),
    );
    this.add(reached);
    return reached;
  }

  /** Adds what led to an observation, or what came of it, until there are plenty to choose `length` from. */
  followChain(note: StoredObservation, direction: "causes" | "effects", length: number): void {
    const [far, near] = direction === "causes" ? [0, 1] : [1, 0];
    const reached = new Set([keyOf(note)]);
    for (const key of reached) {
      if (reached.size > 5 * length) break;
      for (const edge of this.#addEdges(key, 2 * length)) {
        const ends = causeAndEffect(edge);
        if (ends?.[near] === key) reached.add(ends[far] as string);
      }
    }
    this.add(this.#source.store.find([...reached].map(idOf)));
  }

  /** Adds the sessions that these observations' sessions continue or are continued by, `depth` steps away. */
  followSessions(notes: readonly StoredObservation[], depth: number): void {
    for (const note of notes) {
      if (note.sessionId === undefined || depth === 0) continue;
      const own = nodeKey.session(note.sessionId);
      if (this.#followed.has(own)) continue;
      for (const { source, target } of this.#addEdges(own, 20)) {
        const name = sessionIdOf(source === own ? target : source);
        const last = this.#source.store.latest({ kind: "session", name, scope: scopeOf(note) }, 1);
        this.add(last);
        this.followSessions(last, depth - 1);
      }
    }
  }

  graph(): CausalGraph {
    const ids = new Set([...this.#notes.values()].flatMap(({ sessionId }) => sessionId ?? []));
    const sessions = [...ids].map((id) => this.#source.session(id));
    return buildGraph(this.#notes.values(), { edges: this.#edges.values(), sessions });
  }

  #addEdges(key: string, most: number): Edge[] {
    const edges = this.#followed.get(key) ?? this.#source.store.edgesAt(key, most);
    this.#followed.set(key, edges);
    for (const edge of edges) this.#edges.set(`${edge.type} ${edge.source} ${edge.target}`, edge);
    return edges;
  }
}

export function sessionIdOf(key: string): string {
  return key.slice(nodeKey.session("").length);
}

/** Observations as the library returns them. */
export function described(source: GraphSource, notes: readonly StoredObservation[]): Observation[] {
  const successors = source.store.successors(notes.map(({ id }) => id));
  return notes.map((note) => ({
    id: note.id,
    type: note.type,
    title: note.title,
    prompt: note.prompt ?? "",
    narrative: note.narrative ?? "",
    concepts: [...(note.concepts ?? [])],
    filesRead: [...(note.filesRead ?? [])],
    filesModified: [...(note.filesModified ?? [])],
    project: note.project,
    projectId: note.projectId ?? "",
    sessionId: note.sessionId ?? "",
    sessionTitle: note.sessionId === undefined ? "" : (source.session(note.sessionId).title ?? ""),
    timestamp: new Date(note.time).toISOString(),
    ref: note.ref,
    sha: note.sha ?? "",
    abandoned: note.isAbandoned ?? false,
    supersededBy: successors.get(note.id) ?? null,
  }));
}

const DIAGRAMS = { dot: { draw: toDot, comment: "//" }, mermaid: { draw: toMermaid, comment: "%%" } };

/**
 * The fields that every answer has.
 *
 * @param notes - What a diagram shows, with their sessions unless `keys` names its nodes.
 */
export function commonFields(
  source: GraphSource,
  options: Format,
  notes: readonly StoredObservation[],
  shown?: { excerpt?: Excerpt; keys: string[] },
) {
  const fields = { marker: RECALL_START, warnings: [...source.warnings] };
  const { format = "text" } = options;
  if (format === "text") return fields;
  const excerpt = shown?.excerpt ?? new Excerpt(source, notes);
  excerpt.follow(notes, 100);
  excerpt.followSessions(notes, 1);
  const sessions = notes.flatMap(({ sessionId }) =>
    sessionId === undefined ? [] : nodeKey.session(sessionId),
  );
  const { draw, comment } = DIAGRAMS[format];
  const drawn = draw(toData(excerpt.graph(), shown?.keys ?? [...notes.map(keyOf), ...sessions]));
  // A marker in a label would end the span that keeps this output from being indexed.
  const body = drawn.replace(/\[(\/?backtrail:recall)\]/g, "($1)");
  return { ...fields, diagram: `${comment} ${RECALL_START}\n${body}\n${comment} ${RECALL_END}` };
}
