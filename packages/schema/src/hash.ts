const WORD = 2 ** 32;

/**
 * A 48-bit hash of the first `limit` characters of `text`. Pass one hash as the next one's `seed` to
 * chain them. Keys and cursors made from it are stored, so its results must never change.
 */
export function hash(seed: number, text: string, limit = text.length): number {
  const end = Math.min(limit, text.length);
  let low = seed ^ 0x3c6ef372;
  let high = ((seed / WORD) | 0) ^ Math.imul(end + 1, 0x27d4eb2f);
  for (let i = 0; i < end; i += 2) {
    const pair = text.charCodeAt(i) | (i + 1 < end ? text.charCodeAt(i + 1) << 16 : 0);
    low = Math.imul(((low << 15) | (low >>> 17)) ^ pair, 0x9e3779b1);
    high = Math.imul(((high << 13) | (high >>> 19)) + pair, 0x85ebca6b);
  }
  low = Math.imul(low ^ (low >>> 15) ^ high, 0xc2b2ae35);
  high = Math.imul(high ^ (high >>> 13) ^ (low >>> 16), 0x165667b1);
  low = Math.imul(low ^ (low >>> 16) ^ (high >>> 7), 0x9e3779b1);
  return (high >>> 16) * WORD + ((low ^ (low >>> 15)) >>> 0);
}
