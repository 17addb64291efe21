import type { UnitPoint } from "../checks.js";
import type { VectorSpace } from "../store.js";
import { deleteGenerations, Generation, newGeneration } from "./generation.js";
import { filterHash, Row, rowSize, VECTOR_SCALE } from "./layout.js";
import { commit, damaged, FORMAT, type Manifest } from "./manifest.js";
import { writeSketch } from "./sketch.js";

const ROWS_PER_BATCH = 2048;
/** Until a store has this many rows, a query scores them all exactly and the centre does not matter. */
const FIRST_CENTRING = 1000;
/** The centre is measured again each time that the store has grown by this factor. */
const GROWTH = 4;

/** The manifest of a generation that has no rows yet. */
export function emptyManifest({ model, dimensions }: VectorSpace): Manifest {
  const centre = Array.from({ length: dimensions }, () => 0);
  return {
    format: FORMAT,
    model,
    dimensions,
    generation: newGeneration(),
    rows: 0,
    removed: 0,
    labelBytes: 0,
    centredOn: 0,
    centre,
  };
}

/** Appends points, and advances the manifest without committing it. */
export function appendPoints(data: Generation, points: readonly UnitPoint[]): void {
  const { manifest } = data;
  const { dimensions, centre } = manifest;
  const stride = rowSize(dimensions);
  const rows = Buffer.alloc(points.length * stride);
  const vectors = new Int16Array(points.length * dimensions);
  let labelBytes = manifest.labelBytes;
  const labels = points.map(({ id, vector, payload }, i) => {
    const label = Buffer.from(`${JSON.stringify({ id, ...payload })}\n`);
    const row = rows.subarray(i * stride, (i + 1) * stride);
    row.writeDoubleLE(filterHash(payload.sessionId), Row.session);
    row.writeDoubleLE(filterHash(payload.kind), Row.kind);
    row.writeDoubleLE(payload.timestamp, Row.timestamp);
    row.writeDoubleLE(labelBytes, Row.labelStart);
    row.writeUInt32LE(label.length, Row.labelLength);
    writeSketch(row, vector, centre);
    for (let d = 0; d < dimensions; d++)
      vectors[i * dimensions + d] = Math.floor((vector[d] ?? 0) * VECTOR_SCALE + 0.5);
    labelBytes += label.length;
    return label;
  });
  data.append("rows", rows);
  data.append("vectors", vectors);
  data.append("labels", Buffer.concat(labels));
  manifest.rows += points.length;
  manifest.labelBytes = labelBytes;
}

/** Marks rows as removed, and advances the manifest without committing it. */
export function appendRemovals(data: Generation, rows: readonly number[]): void {
  data.append("removed", Uint32Array.from(rows));
  data.manifest.removed += rows.length;
}

/** Whether most rows are removed ones, or the centre is out of date. Either way a rewrite is paid for. */
export function needsRewrite({ rows, removed, centredOn }: Manifest): boolean {
  return removed > rows / 2 || rows >= Math.max(FIRST_CENTRING, GROWTH * centredOn);
}

/** Copies the live points into a new generation around their own centre, commits it, and deletes the old. */
export function rewrite(data: Generation): void {
  const manifest = emptyManifest(data.manifest);
  const sums = new Float64Array(manifest.dimensions);
  for (const points of livePoints(data)) {
    for (const { vector } of points)
      for (let d = 0; d < sums.length; d++) sums[d] = (sums[d] ?? 0) + (vector[d] ?? 0);
    manifest.centredOn += points.length;
  }
  manifest.centre = Array.from(sums, (sum) => Number((sum / Math.max(1, manifest.centredOn)).toFixed(5)));
  const next = new Generation(data.folder, manifest, "write");
  try {
    for (const points of livePoints(data)) appendPoints(next, points);
    next.flush();
  } catch (error) {
    // A full disk should not stay full of half a copy.
    deleteGenerations(data.folder, data.manifest.generation);
    throw error;
  } finally {
    next.close();
  }
  commit(data.folder, manifest);
  data.close();
  deleteGenerations(data.folder, manifest.generation);
}

/** The labels of the rows from one onwards, a batch at a time. */
export function* labelBatches(data: Generation, from: number) {
  const { rows, dimensions, labelBytes } = data.manifest;
  const startOf = (row: number) =>
    row < rows
      ? data.read("rows", Buffer.alloc(8), row * rowSize(dimensions) + Row.labelStart).readDoubleLE()
      : labelBytes;
  for (let first = from; first < rows; first += ROWS_PER_BATCH) {
    const end = Math.min(rows, first + ROWS_PER_BATCH);
    const labels = data.labels(startOf(first), startOf(end));
    if (labels.length !== end - first) throw damaged(data.folder, "its rows and labels disagree");
    yield { first, labels };
  }
}

/** The points of the rows from one onwards, removed ones too, a batch at a time. */
export function* pointBatches(data: Generation, from: number) {
  const { dimensions } = data.manifest;
  for (const { first, labels } of labelBatches(data, from)) {
    const vectors = new Float32Array(
      data.read("vectors", new Int16Array(labels.length * dimensions), first * dimensions * 2),
    );
    for (let i = 0; i < vectors.length; i++) vectors[i] = (vectors[i] ?? 0) / VECTOR_SCALE;
    const points = labels.map((label, i) => ({
      ...label,
      vector: vectors.subarray(i * dimensions, (i + 1) * dimensions),
    }));
    yield { first, points };
  }
}

function* livePoints(data: Generation): Generator<UnitPoint[]> {
  const removed = data.removedRows();
  for (const { first, points } of pointBatches(data, 0)) yield points.filter((_, i) => !removed[first + i]);
}
