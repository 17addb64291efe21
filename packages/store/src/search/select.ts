/**
 * The indexes of the `count` highest values, and of any that tie with the lowest of them, in no order.
 * Including ties keeps the choice independent of the order of the values.
 */
export function highest(values: Float64Array, count: number): number[] {
  const threshold = values.length > count ? lowestOfHighest(values, count) : -Infinity;
  const indexes: number[] = [];
  for (let i = 0; i < values.length; i++) if ((values[i] as number) >= threshold) indexes.push(i);
  return indexes;
}

function lowestOfHighest(values: Float64Array, count: number): number {
  const kept = new Float64Array(count * 4);
  let size = 0;
  let threshold = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if ((values[i] as number) <= threshold) continue;
    kept[size++] = values[i] as number;
    if (size < kept.length) continue;
    kept.sort().copyWithin(0, size - count);
    size = count;
    threshold = kept[0] as number;
  }
  return kept.subarray(0, size).sort()[size - count] as number;
}
