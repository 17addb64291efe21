import type { CallOptions } from "../../embedders/embedder.js";
import { fieldOf } from "../../json.js";
import { checkedPoints, checkedQuery, checkedSpace, payloadOf } from "../checks.js";
import type { VectorFilter, VectorSpace, VectorStore } from "../store.js";
import { collectionOf } from "./collection.js";
import { connect } from "./connection.js";

/** Options of {@link openQdrantStore}. The signal covers opening only. */
export interface QdrantStoreOptions extends VectorSpace, CallOptions {
  /** The REST address with its port, such as `http://localhost:6333`. */
  url: string;
  /** Created by the first `upsert`. Default: `backtrail`. */
  collection?: string | undefined;
  /** Sent in the `api-key` header. */
  apiKey?: string | undefined;
  /** How long one request may take. Default: 30,000. */
  timeoutMs?: number | undefined;
  /** Deletes the collection first, whatever model it is for, and for every machine that shares it. */
  reset?: boolean | undefined;
}

/** Keeps a request of 4,096-dimension points under Qdrant's limit of 32 MB. */
const POINTS_PER_REQUEST = 256;
const IDS_PER_REQUEST = 1000;
/** A collection that does not exist yet is an empty store. */
const NO_COLLECTION = 404;

/**
 * Opens a store in Qdrant 1.10 or later, through its official client, which is loaded now. It fails with
 * `vector_store_mismatch` if the collection is for another model or size, and never changes a collection that
 * another program made. A large `upsert` takes several requests, and a failure may leave the first ones stored.
 */
export async function openQdrantStore(options: QdrantStoreOptions): Promise<VectorStore> {
  const space = checkedSpace(options);
  const collection_name = options.collection || "backtrail";
  const connection = await connect(options);
  const { call } = connection;
  const { createHash } = await import("node:crypto");
  const digest = (text: string) => createHash("sha256").update(text).digest("hex");
  // Qdrant's ids are UUIDs or numbers, so ours is kept in the payload.
  const uuidOf = (id: string) =>
    digest(id).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
  const collection = collectionOf(connection, collection_name, space, digest(space.model).slice(0, 12));
  await (options.reset ? collection.drop(options.signal) : collection.check(options.signal));

  return {
    async upsert(given, { signal } = {}) {
      const checked = checkedPoints(given, space);
      if (checked.length > 0) await collection.ensure(signal);
      for (const batch of batches(checked, POINTS_PER_REQUEST)) {
        const points = batch.map(({ id, vector, payload }) => ({
          id: uuidOf(id),
          vector: { [collection.vectorName]: Array.from(vector) },
          payload: { id, ...payload },
        }));
        await call((api, init) => api.upsertPoints({ collection_name, wait: true, points }, init), signal);
      }
    },
    async delete(ids, { signal } = {}) {
      for (const points of batches(ids.map(uuidOf), IDS_PER_REQUEST))
        await call(
          (api, init) => api.deletePoints({ collection_name, wait: true, points }, init),
          signal,
          NO_COLLECTION,
        );
    },
    async missing(wanted, { signal } = {}) {
      const held = new Set<unknown>();
      for (const ids of batches([...new Set(wanted)].map(uuidOf), IDS_PER_REQUEST)) {
        const request = { collection_name, ids, with_payload: ["id"], with_vector: false };
        const points = await call((api, init) => api.getPoints(request, init), signal, NO_COLLECTION);
        for (const point of points ?? []) held.add(point.payload?.id);
      }
      return wanted.filter((id) => !held.has(id));
    },
    async ids({ signal } = {}) {
      const ids: string[] = [];
      for (let offset: string | undefined; ; ) {
        const request = {
          collection_name,
          offset,
          limit: IDS_PER_REQUEST,
          with_payload: ["id"],
          with_vector: false,
        };
        const page = await call((api, init) => api.scrollPoints(request, init), signal, NO_COLLECTION);
        for (const { payload } of page?.points ?? [])
          if (typeof payload?.id === "string") ids.push(payload.id);
        if (typeof page?.next_page_offset !== "string") return ids;
        offset = page.next_page_offset;
      }
    },
    async count({ signal } = {}) {
      const found = await call(
        (api, init) => api.countPoints({ collection_name, exact: true }, init),
        signal,
        NO_COLLECTION,
      );
      return found?.count ?? 0;
    },
    async query(vector, queryOptions = {}) {
      const { unit, limit, filter } = checkedQuery(vector, queryOptions, space);
      if (limit === 0 || filter.sessionIds?.length === 0 || filter.kinds?.length === 0) return [];
      const request = {
        collection_name,
        query: Array.from(unit),
        using: collection.vectorName,
        filter: conditionsOf(filter),
        limit,
        with_payload: true,
      };
      const found = await call(
        (api, init) => api.queryPoints(request, init),
        queryOptions.signal,
        NO_COLLECTION,
      ).catch(async (error: unknown) => {
        // Another machine may have reset the collection for another model.
        if (fieldOf(error, "code") === "vector_store_failed") await collection.check(queryOptions.signal);
        throw error;
      });
      return (found?.points ?? []).flatMap((point) => {
        const id = point.payload?.id;
        const payload = payloadOf(point.payload);
        return typeof id === "string" && payload ? [{ id, score: point.score, payload }] : [];
      });
    },
    clear: ({ signal } = {}) => collection.drop(signal),
  };
}

function* batches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

function conditionsOf({ sessionIds, excludeSessionIds, kinds, since, before }: VectorFilter) {
  const anyOf = (key: string, values: readonly string[] | undefined) =>
    values?.length ? [{ key, match: { any: [...values] } }] : [];
  const times =
    since === undefined && before === undefined
      ? []
      : [{ key: "timestamp", range: { gte: since, lt: before } }];
  return {
    must: [...anyOf("sessionId", sessionIds), ...anyOf("kind", kinds), ...times],
    must_not: anyOf("sessionId", excludeSessionIds),
  };
}
