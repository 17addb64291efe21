import type { Neighbour, Payload, Point, VectorFilter } from "./store.js";

/** Points in memory, searched exactly. A `key` names each, and need not be its id. */
export interface PointIndex {
  /** The id and payload under each key. */
  readonly labels: ReadonlyMap<string, { id: string; payload: Payload }>;
  set(key: string, point: Point): void;
  delete(key: string): void;
  nearest(vector: ArrayLike<number>, limit: number, filter: VectorFilter): Neighbour[];
}

/** Loads Orama, and gives the function that makes an empty index on it. */
export async function loadPointIndex(): Promise<(dimensions: number) => PointIndex> {
  const { createVectorIndex } = await import("@backtrail/ranking/vectors");
  return (dimensions) => {
    const index = createVectorIndex(dimensions);
    const labels = new Map<string, { id: string; payload: Payload }>();
    return {
      labels,
      set(key, { id, vector, payload }) {
        const { kind, sessionId, timestamp } = payload;
        index.add([
          { id: key, vector, timestamp, labels: sessionId === null ? { kind } : { kind, sessionId } },
        ]);
        labels.set(key, { id, payload });
      },
      delete(key) {
        index.remove([key]);
        labels.delete(key);
      },
      nearest(vector, limit, { sessionIds, excludeSessionIds, kinds, since, before }) {
        const [where, whereNot] = [{ sessionId: sessionIds, kind: kinds }, { sessionId: excludeSessionIds }];
        return index
          .search(vector, { limit, where, whereNot, since, before })
          .flatMap(({ id: key, score }) => {
            const label = labels.get(key);
            return label
              ? { id: label.id, score: Math.max(-1, Math.min(1, score)), payload: { ...label.payload } }
              : [];
          });
      },
    };
  };
}
