import { checkedPoints, checkedQuery, checkedSpace } from "./checks.js";
import type { Payload, VectorSpace, VectorStore } from "./store.js";

/** Opens an empty store in memory, on Orama, which is loaded now. Its answers are exact. */
export async function openMemoryStore(options: VectorSpace): Promise<VectorStore> {
  const space = checkedSpace(options);
  const { createVectorIndex } = await import("@backtrail/ranking/vectors");
  let index = createVectorIndex(space.dimensions);
  const payloads = new Map<string, Payload>();
  return {
    async upsert(points, { signal } = {}) {
      signal?.throwIfAborted();
      for (const { id, vector, payload } of checkedPoints(points, space)) {
        const { kind, sessionId, timestamp } = payload;
        index.add([{ id, vector, timestamp, labels: sessionId === null ? { kind } : { kind, sessionId } }]);
        payloads.set(id, payload);
      }
    },
    async delete(ids, { signal } = {}) {
      signal?.throwIfAborted();
      index.remove(ids);
      for (const id of ids) payloads.delete(id);
    },
    missing: async (ids) => ids.filter((id) => !payloads.has(id)),
    ids: async () => [...payloads.keys()],
    count: async () => payloads.size,
    async query(vector, queryOptions = {}) {
      const { unit, limit, filter } = checkedQuery(vector, queryOptions, space);
      const found = index.search(unit, {
        limit,
        where: { sessionId: filter.sessionIds, kind: filter.kinds },
        whereNot: { sessionId: filter.excludeSessionIds },
        since: filter.since,
        before: filter.before,
      });
      return found.flatMap(({ id, score }) => {
        const payload = payloads.get(id);
        return payload ? [{ id, score, payload: { ...payload } }] : [];
      });
    },
    async clear({ signal } = {}) {
      signal?.throwIfAborted();
      index = createVectorIndex(space.dimensions);
      payloads.clear();
    },
  };
}
