import { type Random, times } from "../history/random.js";

/**
 * Makes vectors that are hard in the ways that embeddings are: all near one direction, in clusters, and with
 * a few dimensions far larger than the rest.
 */
export function clusteredVectors(random: Random, dimensions: number, clusters: number): () => Float32Array {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  const around = (centre: Float32Array, spread: number) =>
    centre.map((value, i) => value + (i % 64 === 0 ? 4 : 1) * spread * normal());
  const common = around(new Float32Array(dimensions), 2);
  const centres = times(clusters, () => around(common, 1));
  return () => around(random.pick(centres), 0.8);
}
