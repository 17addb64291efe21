import type { Neighbour, VectorFilter } from "../store.js";
import type { Generation } from "./generation.js";
import { filterHash, Row, rowSize, VECTOR_SCALE } from "./layout.js";
import { Shortlist } from "./shortlist.js";
import { sketchTable } from "./sketch.js";

/** Small enough to stay in the processor's cache, and to hand the loops to the optimiser early. */
const ROWS_PER_READ = 1024;
/** How many rows are scored exactly. Each costs a read. */
const LEAST_RESCORED = 1200;
const RESCORED_PER_RESULT = 12;

/** Estimates every row's score from its sketch, then scores the best of them from their vectors. */
export function nearest(
  data: Generation,
  query: Float32Array,
  limit: number,
  filter: VectorFilter,
): Neighbour[] {
  const { rows, dimensions } = data.manifest;
  if (limit === 0 || rows === 0) return [];
  const candidates = shortlistBySketch(
    data,
    query,
    filter,
    Math.min(rows, Math.max(LEAST_RESCORED, limit * RESCORED_PER_RESULT)),
  );
  const best = new Shortlist(Math.min(rows, limit));
  const vector = new Int16Array(dimensions);
  let lowest = -Infinity;
  for (const row of candidates.sort()) {
    if (row < 0) continue;
    const score = product(query, data.read("vectors", vector, row * vector.byteLength)) / VECTOR_SCALE;
    if (score > lowest) lowest = best.replaceLowest(row, score);
  }
  const head = Buffer.alloc(Row.sketch);
  return Array.from(best.rows, (row, i) => ({ row, score: Math.max(-1, Math.min(1, best.scores[i] ?? 0)) }))
    .filter(({ row }) => row >= 0)
    .sort((a, b) => b.score - a.score || a.row - b.row)
    .flatMap(({ row, score }) => {
      const start = data.read("rows", head, row * rowSize(dimensions)).readDoubleLE(Row.labelStart);
      return data
        .labels(start, start + head.readUInt32LE(Row.labelLength))
        .map(({ id, payload }) => ({ id, score, payload }));
    });
}

function shortlistBySketch(
  data: Generation,
  query: Float32Array,
  filter: VectorFilter,
  size: number,
): Int32Array {
  const { rows, dimensions, centre } = data.manifest;
  const table = sketchTable(query, centre);
  const stride = rowSize(dimensions);
  const bytes = new Uint8Array(ROWS_PER_READ * stride);
  const view = new DataView(bytes.buffer);
  const skipped = data.removedRows();
  const applyFilter = filterOf(filter, stride);
  const shortlist = new Shortlist(size);
  for (let first = 0; first < rows; first += ROWS_PER_READ) {
    const skips = skipped.subarray(first, first + ROWS_PER_READ);
    data.read("rows", bytes.subarray(0, skips.length * stride), first * stride);
    applyFilter?.(view, skips);
    estimate(view, stride, skips, table, shortlist, first);
  }
  return shortlist.rows;
}

/** The hot loop: it runs once for every 32 dimensions of every row. */
function estimate(
  view: DataView,
  stride: number,
  skips: Uint8Array,
  table: Float32Array,
  shortlist: Shortlist,
  firstRow: number,
): void {
  let lowest = shortlist.scores[0] ?? Infinity;
  for (let i = 0; i < skips.length; i++) {
    if (skips[i] === 1) continue;
    const start = i * stride;
    let sum = 0;
    for (let at = start + Row.sketch, entry = 0; entry < table.length; at += 4, entry += 1024) {
      const bits = view.getInt32(at, true);
      sum +=
        (table[entry + (bits & 255)] ?? 0) +
        (table[entry + 256 + ((bits >> 8) & 255)] ?? 0) +
        ((table[entry + 512 + ((bits >> 16) & 255)] ?? 0) + (table[entry + 768 + (bits >>> 24)] ?? 0));
    }
    const score = sum * view.getFloat32(start + Row.scale, true) + view.getFloat32(start + Row.bias, true);
    if (score > lowest) lowest = shortlist.replaceLowest(firstRow + i, score);
  }
}

/** A function that marks the rows which a filter rejects, or none if it rejects nothing. */
function filterOf(
  filter: VectorFilter,
  stride: number,
): ((view: DataView, skips: Uint8Array) => void) | undefined {
  if (Object.values(filter).every((value) => value === undefined)) return undefined;
  const { since = -Infinity, before = Infinity } = filter;
  const sessions = filter.sessionIds && new Set(filter.sessionIds.map(filterHash));
  const excluded = new Set(filter.excludeSessionIds?.map(filterHash));
  const kinds = filter.kinds?.map(filterHash);
  return (view, skips) => {
    // Rows of one session come in runs.
    let lastSession = Number.NaN;
    let isWanted = false;
    for (let i = 0, start = 0; i < skips.length; i++, start += stride) {
      const session = view.getFloat64(start + Row.session, true);
      if (session !== lastSession) isWanted = (sessions?.has(session) ?? true) && !excluded.has(session);
      lastSession = session;
      const time = view.getFloat64(start + Row.timestamp, true);
      const passes =
        isWanted &&
        time >= since &&
        time < before &&
        (kinds?.includes(view.getFloat64(start + Row.kind, true)) ?? true);
      if (!passes) skips[i] = 1;
    }
  };
}

function product(query: Float32Array, vector: Int16Array): number {
  let sum = 0;
  for (let i = 0; i < query.length; i++) sum += (query[i] ?? 0) * (vector[i] ?? 0);
  return sum;
}
