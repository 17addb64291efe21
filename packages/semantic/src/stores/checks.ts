import { quoted, SemanticError } from "../error.js";
import { fieldOf } from "../json.js";
import { wholeNumber } from "../options.js";
import type { Payload, Point, QueryOptions, VectorFilter, VectorSpace } from "./store.js";

/** A point that passed its checks. Its vector has length 1. */
export interface UnitPoint extends Point {
  vector: Float32Array;
}

/** A copy of just the model and size, or an error if they are unusable. */
export function checkedSpace({ model, dimensions }: VectorSpace): VectorSpace {
  if (!model) throw new SemanticError("invalid_option", "A vector store needs the name of a model.");
  return { model, dimensions: wholeNumber("dimensions", dimensions) };
}

/** Checks every point before any is stored. Of points with one id, the last stays. */
export function checkedPoints(points: readonly Point[], space: VectorSpace): UnitPoint[] {
  const byId = new Map<string, UnitPoint>();
  for (const { id, vector, payload: given } of points) {
    if (typeof id !== "string" || id === "" || !id.isWellFormed())
      throw new SemanticError(
        "invalid_point",
        "A point's id must be a well-formed string that is not empty.",
      );
    const payload = payloadOf(given);
    if (!payload)
      throw new SemanticError(
        "invalid_point",
        `The payload of ${quoted(id)} needs a kind, a finite timestamp, and strings or null for the rest.`,
      );
    byId.set(id, { id, vector: unitVector(vector, space, id), payload });
  }
  return [...byId.values()];
}

/** Checks a query's arguments, and fills in the defaults. */
export function checkedQuery(
  vector: ArrayLike<number>,
  { limit = 10, filter = {}, signal }: QueryOptions,
  space: VectorSpace,
): { unit: Float32Array; limit: number; filter: VectorFilter } {
  signal?.throwIfAborted();
  if (!Number.isFinite(filter.since ?? 0) || !Number.isFinite(filter.before ?? 0))
    throw new SemanticError("invalid_option", "since and before must be milliseconds since the epoch.");
  return { unit: unitVector(vector, space, "the query"), limit: wholeNumber("limit", limit, 0), filter };
}

/** A copy of just a payload's own fields, or `undefined` if the value is no payload. */
export function payloadOf(value: unknown): Payload | undefined {
  const field = (name: string) => fieldOf(value, name) ?? null;
  const [sessionId, provider, projectId] = [field("sessionId"), field("provider"), field("projectId")];
  const [kind, timestamp] = [field("kind"), field("timestamp")];
  if (typeof kind !== "string" || typeof timestamp !== "number" || !Number.isFinite(timestamp))
    return undefined;
  if (!isName(sessionId) || !isName(provider) || !isName(projectId)) return undefined;
  return { sessionId, provider, projectId, kind, timestamp };
}

function isName(value: unknown): value is string | null {
  return value === null || typeof value === "string";
}

function unitVector(
  vector: ArrayLike<number>,
  { model, dimensions }: VectorSpace,
  name: string,
): Float32Array {
  if (vector.length !== dimensions) {
    const message = `The vector of ${quoted(name)} has ${vector.length} dimensions, but the store is for ${model} with ${dimensions}.`;
    throw new SemanticError("vector_store_mismatch", message);
  }
  const unit = new Float32Array(vector);
  let squares = 0;
  for (let i = 0; i < dimensions; i++) squares += (unit[i] ?? 0) ** 2;
  if (squares === 0 || !Number.isFinite(squares))
    throw new SemanticError(
      "invalid_point",
      `The vector of ${quoted(name)} must hold finite numbers, not all zero.`,
    );
  const length = Math.sqrt(squares);
  for (let i = 0; i < dimensions; i++) unit[i] = (unit[i] ?? 0) / length;
  return unit;
}
