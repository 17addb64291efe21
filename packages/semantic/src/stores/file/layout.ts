/** Where each field of a row starts. Numbers are little-endian. */
export const Row = {
  /** Float64: {@link filterHash} of the session's id. */
  session: 0,
  /** Float64: {@link filterHash} of the kind. */
  kind: 8,
  /** Float64. */
  timestamp: 16,
  /** Float64: where the point's line starts in the labels file. */
  labelStart: 24,
  /** Uint32. */
  labelLength: 32,
  /** Float32: what the sum over the sketch is multiplied by. */
  scale: 36,
  /** Float32: what is then added. */
  bias: 40,
  /** One bit for each dimension. */
  sketch: 44,
} as const;

/** A unit vector's numbers are stored as 16-bit multiples of one over this. */
export const VECTOR_SCALE = 32767;

/** The bytes of a sketch: whole 32-bit words. */
export function sketchSize(dimensions: number): number {
  return Math.ceil(dimensions / 32) * 4;
}

/** The bytes of a row. */
export function rowSize(dimensions: number): number {
  return Row.sketch + sketchSize(dimensions);
}

/** A 52-bit hash, which lets a scan filter without reading any string. `null` has a value that no string has. */
export function filterHash(text: string | null): number {
  if (text === null) return -1;
  let low = 0x811c9dc5;
  let high = text.length;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ low, 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
