// An array is the address of its first item.

export function intAt(array: usize, index: i32): i32 {
  return load<i32>(array + (index << 2));
}

export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + (index << 2), value);
}

export function shortAt(array: usize, index: i32): i32 {
  return load<u16>(array + (index << 1));
}

/** Larger values are cut to 65,535. */
export function setShort(array: usize, index: i32, value: i32): void {
  store<u16>(array + (index << 1), min(value, 0xffff));
}

export function floatAt(array: usize, index: i32): f32 {
  return load<f32>(array + (index << 2));
}

export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + (index << 2), value);
}

export function clear(address: usize, bytes: usize): void {
  memory.fill(address, 0, bytes);
}

/**
 * The first index, from `from` on, whose item is not below `value`, or `length`. Items are `stride` numbers apart.
 * It gallops, so a near answer is found quickly.
 */
export function seek(array: usize, length: i32, stride: i32, value: i32, from: i32): i32 {
  let low = from;
  let high = from;
  for (let step = 1; high < length && intAt(array, high * stride) < value; step <<= 1) {
    low = high + 1;
    high += step;
  }
  high = min(high, length);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (intAt(array, middle * stride) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The parts that hold something, in ascending order, and how often each does. */
@unmanaged
export class List {
  length: i32 = 0;
  parts: usize = 0;
  counts: usize = 0;
  /** For a term's own list, the address of each entry's positions. */
  starts: usize = 0;
}
