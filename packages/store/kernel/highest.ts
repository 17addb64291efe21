import { floatAt, setFloat, setInt } from "./arrays";

/**
 * Writes the indexes of the `count` highest values, and of any that tie with the lowest of them, and returns how
 * many there are. Including ties keeps the choice independent of the order of the values.
 *
 * @param heap - `count` zeros. No value is negative.
 */
export function highest(values: usize, length: i32, count: i32, heap: usize, into: usize): i32 {
  for (let i = 0; i < length; i++) {
    const value = floatAt(values, i);
    if (value > floatAt(heap, 0)) replaceLowest(heap, count, value);
  }
  const threshold = floatAt(heap, 0);
  let found = 0;
  for (let i = 0; i < length; i++) if (floatAt(values, i) >= threshold) setInt(into, found++, i);
  return found;
}

function replaceLowest(heap: usize, size: i32, value: f32): void {
  let at = 0;
  for (let child = 1; child < size; child = at * 2 + 1) {
    if (child + 1 < size && floatAt(heap, child + 1) < floatAt(heap, child)) child++;
    if (floatAt(heap, child) >= value) break;
    setFloat(heap, at, floatAt(heap, child));
    at = child;
  }
  setFloat(heap, at, value);
}
