// The part of Qdrant's REST API that the store uses, written from the API reference and the OpenAPI types in the
// official client. It is as strict as Qdrant's strict mode, and refuses what it does not model.
import { cosine } from "./concepts.js";
import { serve } from "./serve.js";

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const DONE = { operation_id: 0, status: "completed" };

function refuse(status, message): never {
  throw Object.assign(new Error(message), { status });
}

/** Starts a stand-in for Qdrant on loopback. Set `isHanging` to make it stop answering. */
export async function startFakeQdrant({ apiKey = "", prefix = "" } = {}) {
  const collections = new Map();
  const state = { isHanging: false };
  const server = await serve(({ method, path, headers, body }) => {
    if (state.isHanging) return "hang";
    try {
      if (apiKey && headers["api-key"] !== apiKey) refuse(401, "Invalid API key or JWT");
      const { pathname, searchParams } = new URL(path, "http://localhost");
      const [, name, rest] =
        new RegExp(`^${prefix}/collections/([^/]+)(.*)$`).exec(pathname) ?? refuse(404, "Not found");
      const result = route(
        collections,
        decodeURIComponent(name),
        `${method} ${rest}`.trim(),
        body,
        searchParams,
      );
      return { body: { result, status: "ok", time: 0 } };
    } catch (error) {
      return { status: error.status ?? 500, body: { status: { error: error.message }, time: 0 } };
    }
  });
  return Object.assign(state, server, { url: server.url + prefix, collections });
}

function route(collections, name, action, body, parameters) {
  if (action === "GET /exists") return { exists: collections.has(name) };
  if (action === "DELETE") return collections.delete(name);
  if (action === "PUT") {
    if (collections.has(name)) refuse(409, `Wrong input: Collection \`${name}\` already exists!`);
    collections.set(name, { vectors: body.vectors, indexes: {}, points: new Map() });
    return true;
  }
  const collection = collections.get(name) ?? refuse(404, `Not found: Collection \`${name}\` doesn't exist!`);
  const { vectors, indexes, points } = collection;
  const isWrite = action.startsWith("PUT") || action.endsWith("/delete");
  // Without `wait`, Qdrant promises nothing about when a write is applied. Here it never is.
  if (isWrite && parameters.get("wait") !== "true") return { operation_id: 0, status: "acknowledged" };
  switch (action) {
    case "GET":
      return {
        status: "green",
        points_count: points.size,
        config: { params: { vectors } },
        payload_schema: indexes,
      };
    case "PUT /index":
      indexes[body.field_name] = { data_type: body.field_schema, points: points.size };
      return DONE;
    case "PUT /points":
      for (const { id, vector } of body.points) {
        checkId(id);
        for (const [using, values] of Object.entries(vector)) checkVector(collection, using, values);
      }
      for (const point of body.points) points.set(point.id, point);
      return DONE;
    case "POST /points/delete":
      for (const id of body.points.map(checkId)) points.delete(id);
      return DONE;
    case "POST /points":
      return body.ids
        .map(checkId)
        .filter((id) => points.has(id))
        .map((id) => shown(points.get(id), body.with_payload ?? true));
    case "POST /points/count":
      return { count: matching(collection, body.filter).length };
    case "POST /points/scroll": {
      const limit = body.limit ?? 10;
      const rest = matching(collection, body.filter)
        .filter(({ id }) => id >= (body.offset ?? ""))
        .sort((a, b) => (a.id < b.id ? -1 : 1));
      return {
        points: rest.slice(0, limit).map((point) => shown(point, body.with_payload ?? true)),
        next_page_offset: rest[limit]?.id ?? null,
      };
    }
    case "POST /points/query": {
      checkVector(collection, body.using ?? "", body.query);
      if (body.limit < 1) refuse(422, "Validation error in JSON body: limit must be 1 or larger");
      const scored = matching(collection, body.filter).map((point) => ({
        ...shown(point, body.with_payload ?? false),
        version: 0,
        score: cosine(body.query, point.vector[body.using]),
      }));
      return { points: scored.sort((a, b) => b.score - a.score).slice(0, body.limit ?? 10) };
    }
    default:
      return refuse(501, `The fake has no ${action}`);
  }
}

function checkId(id) {
  return UUID.test(id) ? id : refuse(400, `Format error in JSON body: value ${id} is not a valid point ID`);
}

function checkVector({ vectors }, using, values) {
  const { size, distance } =
    vectors[using] ?? refuse(400, `Wrong input: Not existing vector name error: ${using}`);
  if (distance !== "Cosine") refuse(501, `The fake has no distance ${distance}`);
  if (!Array.isArray(values) || values.length !== size)
    refuse(400, `Wrong input: Vector dimension error: expected dim: ${size}, got ${values.length}`);
}

function shown({ id, payload }, wanted) {
  if (wanted === false) return { id };
  return {
    id,
    payload: wanted === true ? payload : Object.fromEntries(wanted.map((key) => [key, payload[key]])),
  };
}

function matching({ points, indexes }, { must = [], must_not = [], ...others } = {}) {
  if (Object.keys(others).length > 0) refuse(501, `The fake has no filter ${Object.keys(others)}`);
  for (const { key, range } of [...must, ...must_not]) {
    if (!(range ? ["float", "integer"] : ["keyword"]).includes(indexes[key]?.data_type))
      refuse(400, `Bad request: Index required but not found for "${key}"`);
  }
  return [...points.values()].filter(({ payload }) => {
    const holds = ({ key, match, range }) => {
      const value = payload[key];
      if (match) return match.any.includes(value);
      const { gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity } = range;
      return typeof value === "number" && value > gt && value >= gte && value < lt && value <= lte;
    };
    return must.every(holds) && !must_not.some(holds);
  });
}
