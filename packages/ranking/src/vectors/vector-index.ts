import { count, create, insert, remove, searchVector } from "@orama/orama";

/** A vector, with what it can be filtered by. */
export interface VectorItem {
  /** Names it. Not empty. */
  id: string;
  /** Finite numbers, not all zero. Its length does not matter, only its direction. */
  vector: ArrayLike<number>;
  /** Values for `where` and `whereNot`, such as `{ kind: "prompt" }`. */
  labels?: Readonly<Record<string, string>>;
  /** A value for `since` and `before`. An item without one passes neither. */
  timestamp?: number;
}

/** Options of {@link VectorIndex.search}. Filters apply before the limit does. */
export interface VectorSearchOptions {
  /** Default: 10. */
  limit?: number;
  /** For each label, the values of which an item must have one. */
  where?: Readonly<Record<string, readonly string[] | undefined>>;
  /** For each label, the values that an item must not have. */
  whereNot?: Readonly<Record<string, readonly string[] | undefined>>;
  /** The earliest timestamp, inclusive. */
  since?: number | undefined;
  /** The latest timestamp, exclusive. */
  before?: number | undefined;
}

/** Vectors in memory, searched exactly by cosine similarity. */
export interface VectorIndex {
  /** How many items it holds. */
  readonly size: number;
  /** Adds items, replacing those with the same id. If one is invalid, it throws a `RangeError` and adds none. */
  add(items: readonly VectorItem[]): void;
  /** Removes items. Unknown ids are ignored. */
  remove(ids: readonly string[]): void;
  /** The nearest items, best first, with scores from -1 to 1. */
  search(vector: ArrayLike<number>, options?: VectorSearchOptions): { id: string; score: number }[];
}

/**
 * Makes an empty vector index on Orama.
 *
 * @param dimensions - How many numbers each vector has.
 * @example
 * const index = createVectorIndex(2);
 * index.add([{ id: "east", vector: [1, 0] }, { id: "north", vector: [0, 1] }]);
 * index.search([3, 1])[0].id; // "east"
 */
export function createVectorIndex(dimensions: number): VectorIndex {
  if (!Number.isInteger(dimensions) || dimensions < 1)
    throw new RangeError(
      `createVectorIndex: dimensions must be a whole number above 0, but got ${dimensions}`,
    );
  const schema = { vector: `vector[${dimensions}]` } as const;
  const db = create({ schema, sort: { enabled: false } });
  const traits = new Map<string, Pick<VectorItem, "labels" | "timestamp">>();

  function checked(vector: ArrayLike<number>, name: string): number[] {
    if (vector.length !== dimensions)
      throw new RangeError(`${name} has ${vector.length} dimensions, but the index has ${dimensions}`);
    const numbers = new Array<number>(dimensions);
    let sum = 0;
    for (let i = 0; i < dimensions; i++) {
      const value = Math.fround(vector[i] ?? Number.NaN);
      numbers[i] = value;
      sum += Math.abs(value);
    }
    if (sum === 0 || !Number.isFinite(sum))
      throw new RangeError(`${name} must hold finite numbers, not all zero`);
    return numbers;
  }

  return {
    get size() {
      return count(db);
    },
    add(items) {
      const documents = items.map(({ id, vector, labels = {}, timestamp }) => {
        if (id === "" || !Number.isFinite(timestamp ?? 0))
          throw new RangeError(`The item "${id}" needs an id, and a timestamp that is finite if it has one`);
        return { id, vector: checked(vector, `The vector of "${id}"`), labels: { ...labels }, timestamp };
      });
      for (const { id, vector, ...rest } of documents) {
        if (traits.has(id)) remove(db, id);
        traits.set(id, rest);
        const document = { id, vector };
        insert(db, document);
        // Orama searches a copy of its own. The document's would triple the memory.
        document.vector = [];
      }
    },
    remove(ids) {
      for (const id of ids) if (traits.delete(id)) remove(db, id);
    },
    search(vector, { limit = 10, where = {}, whereNot = {}, since, before } = {}) {
      // Filters are applied here. In Orama 3.1 a `lt` on a number leaves out some matches, and `containsAny` takes
      // quadratic time.
      const [required, refused] = [setsOf(where), setsOf(whereNot)];
      const isTimed = since !== undefined || before !== undefined;
      const passes = (id: string) => {
        const { labels = {}, timestamp = Number.NaN } = traits.get(id) ?? {};
        const has = ([name, values]: LabelSet) => values.has(labels[name]);
        const isInTime = !isTimed || (timestamp >= (since ?? -Infinity) && timestamp < (before ?? Infinity));
        return isInTime && required.every(has) && !refused.some(has);
      };
      const isFiltered = isTimed || required.length + refused.length > 0;
      const found = searchVector(db, {
        mode: "vector",
        vector: { property: "vector", value: checked(vector, "The query") },
        similarity: -Infinity,
        limit: Math.min(isFiltered ? Infinity : limit, count(db)),
        // Otherwise Orama sets the vector of each document that it returns to null, and cannot remove it later.
        includeVectors: true,
      });
      if (found instanceof Promise)
        throw new TypeError("Orama answered asynchronously, though it has no hooks");
      return found.hits
        .filter(({ id }) => passes(id))
        .slice(0, limit)
        .map(({ id, score }) => ({ id, score }));
    },
  };
}

type LabelSet = [name: string, values: ReadonlySet<string | undefined>];

function setsOf(labels: Readonly<Record<string, readonly string[] | undefined>>): LabelSet[] {
  return Object.entries(labels).flatMap(([name, values]): LabelSet[] =>
    values ? [[name, new Set(values)]] : [],
  );
}
