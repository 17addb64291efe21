import type { CallOptions } from "../embedders/embedder.js";

/** What is known of a point besides its vector. It holds no text. */
export interface Payload {
  /** The session that it belongs to, if any. */
  sessionId: string | null;
  /** The agent that recorded it. */
  provider: string | null;
  /** The project, if it is known. */
  projectId: string | null;
  /** Such as `prompt` or `reply`. */
  kind: string;
  /** Milliseconds since the epoch. */
  timestamp: number;
}

/** A vector under a stable name. */
export interface Point {
  /** Any string that is not empty, such as a ref. */
  id: string;
  /** Finite numbers, not all zero. Only its direction counts. */
  vector: ArrayLike<number>;
  /** What it can be filtered by. */
  payload: Payload;
}

/** A point near a query. */
export interface Neighbour {
  /** The point's id. */
  id: string;
  /** Cosine similarity, from -1 to 1. */
  score: number;
  /** The point's payload. */
  payload: Payload;
}

/** Which points a query may return. Every condition must hold. */
export interface VectorFilter {
  /** Only these sessions. An empty list matches nothing. */
  sessionIds?: readonly string[] | undefined;
  /** None of these sessions. */
  excludeSessionIds?: readonly string[] | undefined;
  /** Only these kinds. An empty list matches nothing. */
  kinds?: readonly string[] | undefined;
  /** The earliest timestamp, inclusive. */
  since?: number | undefined;
  /** The latest timestamp, exclusive. */
  before?: number | undefined;
}

/** Options of {@link VectorStore.query}. */
export interface QueryOptions extends CallOptions {
  /** The most points to return. Default: 10. */
  limit?: number | undefined;
  /** Applied inside the store, before the limit. */
  filter?: VectorFilter | undefined;
}

/** What the vectors of a store have in common. */
export interface VectorSpace {
  /** The `id` of the embedder that makes them. */
  model: string;
  /** How many numbers each has. */
  dimensions: number;
}

/**
 * Keeps vectors of one model and finds the nearest. Failures are `SemanticError`s; a vector of the wrong size is
 * a `vector_store_mismatch`. A store holds nothing open between calls, so there is nothing to close.
 */
export interface VectorStore {
  /** Adds points, replacing those with the same id. If one is invalid, none is stored. */
  upsert(points: readonly Point[], options?: CallOptions): Promise<void>;
  /** Removes points. Unknown ids are ignored. */
  delete(ids: readonly string[], options?: CallOptions): Promise<void>;
  /** Those of some ids that it does not hold, in the order given: what is left to embed. */
  missing(ids: readonly string[], options?: CallOptions): Promise<string[]>;
  /** Every id that it holds, in no set order. */
  ids(options?: CallOptions): Promise<string[]>;
  /** How many points it holds. */
  count(options?: CallOptions): Promise<number>;
  /** The nearest points, best first. */
  query(vector: ArrayLike<number>, options?: QueryOptions): Promise<Neighbour[]>;
  /** Removes every point. */
  clear(options?: CallOptions): Promise<void>;
}
