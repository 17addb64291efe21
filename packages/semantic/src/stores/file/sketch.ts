// A sketch is one bit for each dimension: the signs of a vector's offset from the centre, after a fixed rotation.
// The embeddings of one model all point much the same way, so without the centre most signs would agree; and a few
// dimensions are far larger than the rest, so without the rotation most bits would say little.
import { Row, sketchSize } from "./layout.js";

/** Writes the sketch of a unit vector into a zeroed row, with the scale and bias that turn it into an estimate. */
export function writeSketch(row: Buffer, vector: Float32Array, centre: readonly number[]): void {
  const offset = rotatedOffset(vector, centre);
  let squares = 0;
  let magnitudes = 0;
  for (let i = 0; i < offset.length; i++) {
    const value = offset[i] ?? 0;
    squares += value * value;
    magnitudes += Math.abs(value);
    const at = Row.sketch + (i >> 3);
    row[at] = (row[at] ?? 0) | (Number(value > 0) << (i & 7));
  }
  let bias = 0;
  for (let i = 0; i < vector.length; i++) bias += (centre[i] ?? 0) * (vector[i] ?? 0);
  row.writeFloatLE(magnitudes > 0 ? squares / magnitudes : 0, Row.scale);
  row.writeFloatLE(bias, Row.bias);
}

/**
 * For each byte of a sketch and each of its 256 values, what it adds to the product with a query.
 * `sum * scale + bias` estimates the cosine, less a constant that is the same for every row.
 */
export function sketchTable(query: Float32Array, centre: readonly number[]): Float32Array {
  const offset = rotatedOffset(query, centre);
  const table = new Float32Array(offset.length * 32);
  for (let first = 0; first < offset.length; first += 8) {
    const base = first * 32;
    let allClear = 0;
    for (let bit = 0; bit < 8; bit++) allClear -= offset[first + bit] ?? 0;
    table[base] = allClear;
    for (let bit = 0; bit < 8; bit++) {
      const gain = 2 * (offset[first + bit] ?? 0);
      const end = base + (1 << bit);
      for (let from = base, to = end; from < end; ) table[to++] = (table[from++] ?? 0) + gain;
    }
  }
  return table;
}

/** Flips pseudo-random signs and mixes, once from each end, since the length may be no power of two. */
function rotatedOffset(vector: Float32Array, centre: readonly number[]): Float32Array {
  const values = new Float32Array(sketchSize(vector.length) * 8);
  for (let i = 0; i < vector.length; i++) values[i] = (vector[i] ?? 0) - (centre[i] ?? 0);
  const length = 1 << (31 - Math.clz32(values.length));
  const norm = 1 / Math.sqrt(length);
  let state = 1;
  for (const start of [0, values.length - length]) {
    const block = values.subarray(start, start + length);
    for (let i = 0; i < length; i++) {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      block[i] = (block[i] ?? 0) * ((state >> 31) | 1) * norm;
    }
    walshHadamard(block);
  }
  return values;
}

function walshHadamard(values: Float32Array): void {
  for (let half = 1; half < values.length; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const a = values[i] ?? 0;
        const b = values[i + half] ?? 0;
        values[i] = a + b;
        values[i + half] = a - b;
      }
    }
  }
}
