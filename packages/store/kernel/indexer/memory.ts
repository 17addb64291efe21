import { grow } from "./host";

/** The memory below this is never handed out, so no address is 0 or 2. */
let top: usize = 64;
let limit: usize = 0;

/** Room that may hold anything. Eight more bytes may be read or written after it. */
export function allocate(bytes: usize): usize {
  const address = top;
  top += (bytes + 15) & ~7;
  if (top > limit) limit = grow(top);
  return address;
}

/** Frees what was allocated at this address, and all since. */
export function freeFrom(address: usize): void {
  top = address;
}

/** Copies eight bytes at a time, so up to seven more are written. Returns where the copy ends. */
export function copy(to: usize, from: usize, size: usize): usize {
  for (let i: usize = 0; i < size; i += 8) store<u64>(to + i, load<u64>(from + i, 0, 1), 0, 1);
  return to + size;
}

/** Bytes that move to a larger place when they need one. */
@unmanaged
export class Bytes {
  start: usize = 0;
  end: usize = 0;
  limit: usize = 0;
}

export function newBytes(room: usize): Bytes {
  const bytes = changetype<Bytes>(allocate(offsetof<Bytes>() + 4 + room));
  bytes.start = changetype<usize>(bytes) + offsetof<Bytes>() + 4;
  bytes.end = bytes.start;
  bytes.limit = bytes.start + room;
  return bytes;
}

export function sizeOf(bytes: Bytes): i32 {
  return i32(bytes.end - bytes.start);
}

/** Makes room for `more`, and returns where they go. */
export function roomIn(bytes: Bytes, more: usize): usize {
  if (bytes.end + more > bytes.limit) {
    const room = usize(sizeOf(bytes)) * 2 + more;
    const start = allocate(room);
    bytes.end = copy(start, bytes.start, sizeOf(bytes));
    bytes.start = start;
    bytes.limit = start + room;
  }
  return bytes.end;
}

/** The first eight bytes of a string, each with the bits of `fold` set. Those past its end are zeros. */
export function headOf(start: usize, length: i32, fold: u64): u64 {
  return (load<u64>(start, 0, 1) | fold) & (u64.MAX_VALUE >> (u64(max(8 - length, 0)) << 3));
}

/** How many bytes two strings share at their start. */
export function sharedBytes(a: usize, b: usize, most: i32): i32 {
  for (let at = 0; at < most; at += 8) {
    const differing = load<u64>(a + at, 0, 1) ^ load<u64>(b + at, 0, 1);
    if (differing !== 0) return min(at + i32(ctz(differing) >> 3), most);
  }
  return most;
}

/** Below zero if the first string sorts before the second, and zero if they are the same. */
export function compare(a: usize, aLength: i32, b: usize, bLength: i32): i32 {
  const most = min(aLength, bLength);
  const at = sharedBytes(a, b, most);
  return at === most ? aLength - bLength : i32(load<u8>(a + at)) - i32(load<u8>(b + at));
}

/** A number that sorts as the first eight bytes of a term do. No term holds a zero. */
export function sortKey(term: usize, length: i32): u64 {
  return bswap<u64>(headOf(term, length, 0));
}
