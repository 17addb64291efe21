import { quoted, SemanticError } from "../../error.js";
import { fieldOf } from "../../json.js";
import type { VectorSpace } from "../store.js";
import type { Connection } from "./connection.js";

/** The life of the one collection that a store uses. */
interface Collection {
  /** It is made from the model's name, which is how the collection records its model. */
  vectorName: string;
  /** Whether it exists. Throws if it holds other vectors. */
  check(signal: AbortSignal | undefined): Promise<boolean>;
  /** Creates it and its payload indexes, where they are missing. */
  ensure(signal: AbortSignal | undefined): Promise<void>;
  /** Deletes it, unless another program made it. */
  drop(signal: AbortSignal | undefined): Promise<void>;
}

/** Starts the name of our vectors. The number is the version of the points' layout. */
const VECTOR_PREFIX = "backtrail1-";
/** Qdrant's strict mode, the default in its cloud, refuses to filter on a field that has no index. */
const INDEXES = [
  ["sessionId", "keyword"],
  ["kind", "keyword"],
  ["timestamp", "float"],
] as const;

/** @param modelDigest - A short hash of the model's name. */
export function collectionOf(
  { call, name }: Connection,
  collection_name: string,
  space: VectorSpace,
  modelDigest: string,
): Collection {
  const vectorName = `${VECTOR_PREFIX}${space.model.replace(/[^A-Za-z0-9]+/g, "-").slice(0, 60)}-${modelDigest}`;
  const subject = `The collection ${collection_name} in ${name}`;

  async function describe(signal: AbortSignal | undefined) {
    const found = await call((api, init) => api.collectionExists({ collection_name }, init), signal);
    if (!found?.exists) return undefined;
    const info = await call((api, init) => api.getCollection({ collection_name }, init), signal, 404);
    if (!info) return undefined;
    const vectors = info.config.params.vectors ?? {};
    const held = Object.keys(vectors).find((key) => key.startsWith(VECTOR_PREFIX));
    if (held === undefined)
      throw new SemanticError(
        "vector_store_failed",
        `${subject} was not made by this version of Backtrail. Choose another name.`,
      );
    return { held, size: fieldOf(fieldOf(vectors, held), "size"), indexes: info.payload_schema };
  }

  async function describeMatching(signal: AbortSignal | undefined) {
    const found = await describe(signal);
    if (!found || (found.held === vectorName && found.size === space.dimensions)) return found;
    throw new SemanticError(
      "vector_store_mismatch",
      `${subject} holds ${quoted(found.held)} with ${found.size} dimensions, not ${space.model} with ${space.dimensions}. Use that model or another collection, or reset it and embed again.`,
    );
  }

  return {
    vectorName,
    check: async (signal) => (await describeMatching(signal)) !== undefined,
    async ensure(signal) {
      let found = await describeMatching(signal);
      if (!found) {
        const vectors = { [vectorName]: { size: space.dimensions, distance: "Cosine" as const } };
        // Another machine may create it first, perhaps for another model.
        await call((api, init) => api.createCollection({ collection_name, vectors }, init), signal, 409);
        found = await describeMatching(signal);
      }
      for (const [field_name, field_schema] of INDEXES) {
        if (found?.indexes[field_name]) continue;
        await call(
          (api, init) =>
            api.createFieldIndex({ collection_name, field_name, field_schema, wait: true }, init),
          signal,
        );
      }
    },
    async drop(signal) {
      if (await describe(signal))
        await call((api, init) => api.deleteCollection({ collection_name }, init), signal, 404);
    },
  };
}
