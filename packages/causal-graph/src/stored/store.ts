import type { ListKey, ObservationFilter, StoredObservation } from "@backtrail/schema";
import { type Edge, nodeKey, type Session } from "../model.js";
import type { Successor } from "../schemas.js";

/** A graph that is too large to load. `GraphStore` of `@backtrail/store` is one, and describes each method. */
export interface GraphReader {
  find(ids: readonly string[]): StoredObservation[];
  commits(sha: string): StoredObservation[];
  list(filter: ObservationFilter, limit?: number, words?: readonly string[]): StoredObservation[];
  sessions(filter: ObservationFilter, limit: number): string[];
  all(): Iterable<StoredObservation>;
  latest(list: ListKey, count: number, before?: number): StoredObservation[];
  nearest(lists: readonly ListKey[], time: number, count: number): StoredObservation[];
  size(list: ListKey): number;
  lists(kind: string, names: readonly string[]): ListKey[];
  edgesAt(key: string, limit: number): Edge[];
  successors(ids: readonly string[]): Map<string, Successor>;
  countEdges(): Record<string, number>;
}

/** An observation that came, went or differs. `added` may be set if it is all new. */
export interface GraphChange {
  time: number;
  added?: StoredObservation;
}

/** A change of such a graph that is still to be linked, as `GraphStore.writer` gives. */
export interface GraphWriter {
  outdated: ReadonlyMap<string, GraphChange[]>;
  insert(origin: string, observation: StoredObservation): number;
  unlink(scope: string, from: number, to: number): void;
  next(
    scope: string,
    from: number,
    to: number,
    count: number,
  ): { row: number; observation: StoredObservation }[];
  sessionsBetween(scope: string, from: number, to: number): string[];
  list(list: ListKey): number;
  link(row: number, time: number, edges: readonly Edge[], lists: readonly number[]): void;
}

/** What a query reads. */
export interface GraphSource {
  store: GraphReader;
  session(id: string): Session;
  /** Every answer repeats them. */
  warnings: string[];
}

/** `dot` and `mermaid` add a diagram to an answer. */
export interface Format {
  format?: "text" | "dot" | "mermaid";
}

/** What a ref or an id names. */
export type Named = { notes: StoredObservation[] } | { session: ListKey[] };

export const keyOf = ({ id }: { id: string }) => nodeKey.observation(id);
export const idOf = (key: string) => key.slice(nodeKey.observation("").length);
