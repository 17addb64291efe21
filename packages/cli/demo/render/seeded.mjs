import { createHash } from "node:crypto";

/** Up to 64 hex digits that depend only on `seed`. */
export function hex(seed, length) {
  return createHash("sha256").update(seed).digest("hex").slice(0, length);
}

/** An id in the shape of a version 4 UUID that depends only on `seed`. */
export function uuid(seed) {
  return hex(seed, 30).replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
}

/** Makes a function that draws a repeatable series of integers from `low` to `high`, inclusive. */
export function dice(seed) {
  let state = Number.parseInt(hex(seed, 8), 16);
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + Math.floor((state / 2 ** 32) * (high - low + 1));
  };
}
