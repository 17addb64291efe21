/** Repeatable numbers from a normal distribution. */
export function gaussian(seed) {
  let state = seed;
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const more = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (((more ^ (more >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/**
 * Makes vectors that are hard in the ways that embeddings are: all near one direction, in clusters, and with a few
 * dimensions far larger than the rest.
 */
export function clusteredVectors(dimensions, clusters, seed = 1) {
  const next = gaussian(seed);
  const spread = Float32Array.from({ length: dimensions }, (_, i) => (i % 64 === 0 ? 4 : 1));
  const around = (centre, size) => spread.map((scale, i) => centre[i] + scale * size * next());
  const common = around(new Float32Array(dimensions), 2);
  const centres = Array.from({ length: clusters }, () => around(common, 1));
  return () => around(centres[Math.floor(Math.abs(next()) * 1e6) % clusters], 0.8);
}

export function point(id, vector, payload = {}) {
  return {
    id,
    vector,
    payload: {
      sessionId: "s1",
      provider: "claude",
      projectId: "shop",
      kind: "prompt",
      timestamp: 1000,
      ...payload,
    },
  };
}
