/*
 * A term's list as it is stored. It starts with bits, packed from each byte's lowest: an order, and then for each part
 * how many ids were skipped, as an exponential Golomb code of that order, and how often the term is repeated, as one
 * of order 0. From the next whole byte come the positions in each part, as varints of their distances.
 *
 * A code of order k for n takes n + 2^k, and holds a zero for each bit that this has beyond k + 1, a one, and then its
 * bits but the highest.
 */
import { intAt, List, setInt, setShort, shortAt } from "./arrays";

const ORDER_BITS = 5;
/** The lowest bit of each of eight bytes. */
const ONES: u64 = (u64(0x01010101) << 32) | 0x01010101;
/** More than the codes of one part can take. */
export const MOST_PART_BYTES = 16;

/** The 32 bits that follow the first `bit` bits from `start`. */
function bitsAt(start: usize, bit: u32): u32 {
  return u32(load<u64>(start + (bit >> 3), 0, 1) >> (bit & 7));
}

/**
 * Adds the `count` parts of a stored list to `into`, counting from `first`.
 * Returns where their positions start, or 0 if the list is damaged.
 */
export function readParts(
  start: usize,
  end: usize,
  count: i32,
  first: i32,
  partLimit: i32,
  into: List,
): usize {
  const parts = into.parts;
  const counts = into.counts;
  const to = into.length + count;
  const bitLimit = u32(end - start) << 3;
  const order = bitsAt(start, 0) & ((1 << ORDER_BITS) - 1);
  let bit: u32 = ORDER_BITS;
  for (let i = into.length, part = first - 1; i < to; i++) {
    let zeros = ctz(bitsAt(start, bit));
    bit += zeros + 1;
    let high = u32(1) << (zeros + order);
    part += high + (bitsAt(start, bit) & (high - 1)) - (1 << order) + 1;
    bit += zeros + order;
    // The code of a count has at most 31 bits.
    const code = bitsAt(start, bit);
    zeros = ctz(code);
    high = u32(1) << zeros;
    bit += zeros * 2 + 1;
    if (u32(part) >= u32(partLimit) || bit > bitLimit) return 0;
    setInt(parts, i, part);
    setShort(counts, i, high + ((code >> (zeros + 1)) & (high - 1)));
  }
  into.length = to;
  return start + ((bit + 7) >> 3);
}

/** Where the `count` positions that start at `from` end. It is past `end` if there are fewer. */
export function skipPositions(from: usize, end: usize, count: i32): usize {
  for (let at = from, left = count; at < end; at += 8) {
    // Each position ends in a byte without the high bit. Each byte of the product counts those up to it.
    const ended = ((~load<u64>(at, 0, 1) >> 7) & ONES) * ONES;
    const found = i32(ended >> 56);
    if (found >= left) return at + usize(ctz((ended + u64(128 - left) * ONES) & (ONES << 7)) >> 3) + 1;
    left -= found;
  }
  return end + 1;
}

/** Writes what `readParts` reads, for a list that is not empty, and returns where that ends. */
export function writeParts(list: List, start: usize): usize {
  const parts = list.parts;
  const counts = list.counts;
  const length = list.length;
  const order = orderFor(list);
  let at = start;
  let bits = u64(order);
  let used: u32 = ORDER_BITS;
  for (let i = 0, next = 0; i < length * 2; i++) {
    const isGap = (i & 1) === 0;
    let value: u32 = shortAt(counts, i >> 1);
    if (isGap) {
      value = intAt(parts, i >> 1) - next + (1 << order);
      next = intAt(parts, i >> 1) + 1;
    }
    const width = 31 - clz(value | 1);
    used += isGap ? width - min(order, width) : width;
    if (used > 32) {
      store<u32>(at, u32(bits), 0, 1);
      at += 4;
      bits >>= 32;
      used -= 32;
    }
    bits |= u64(((value ^ (1 << width)) << 1) | 1) << used;
    used += width + 1;
    if (used >= 32) {
      store<u32>(at, u32(bits), 0, 1);
      at += 4;
      bits >>= 32;
      used -= 32;
    }
  }
  store<u32>(at, u32(bits), 0, 1);
  return at + ((used + 7) >> 3);
}

/** Codes are shortest when their order is a little below the bits of a usual gap. */
function orderFor(list: List): u32 {
  let bits = 0;
  for (let i = 0, next = 0; i < list.length; i++) {
    const part = intAt(list.parts, i);
    bits += 32 - clz(part - next);
    next = part + 1;
  }
  return max(bits / list.length - 1, 0);
}
