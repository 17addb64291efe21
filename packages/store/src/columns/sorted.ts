/** The index of the first of `count` records, each of `stride` numbers, whose first number is above `part`. */
export function firstAbove(records: ArrayLike<number>, count: number, stride: number, part: number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((records[middle * stride] as number) <= part) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The offset of the stretch that a part lies in, among records that each start with a stretch's first part. */
export function findStretch(records: ArrayLike<number>, count: number, stride: number, part: number): number {
  return Math.max(firstAbove(records, count, stride, part) - 1, 0) * stride;
}
