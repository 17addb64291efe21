import { checkedPoints, checkedQuery, checkedSpace } from "./checks.js";
import { loadPointIndex } from "./point-index.js";
import type { VectorSpace, VectorStore } from "./store.js";

/** Opens an empty store in memory, on Orama, which is loaded now. Its answers are exact. */
export async function openMemoryStore(options: VectorSpace): Promise<VectorStore> {
  const space = checkedSpace(options);
  const createIndex = await loadPointIndex();
  let index = createIndex(space.dimensions);
  return {
    async upsert(points, { signal } = {}) {
      signal?.throwIfAborted();
      for (const point of checkedPoints(points, space)) index.set(point.id, point);
    },
    async delete(ids, { signal } = {}) {
      signal?.throwIfAborted();
      for (const id of ids) index.delete(id);
    },
    missing: async (ids) => ids.filter((id) => !index.labels.has(id)),
    ids: async () => [...index.labels.keys()],
    count: async () => index.labels.size,
    async query(vector, queryOptions = {}) {
      const { unit, limit, filter } = checkedQuery(vector, queryOptions, space);
      return index.nearest(unit, limit, filter);
    },
    async clear({ signal } = {}) {
      signal?.throwIfAborted();
      index = createIndex(space.dimensions);
    },
  };
}
