/*
 * A search looks at up to a million parts in a cold process, where every megabyte read costs a millisecond.
 * So what it needs of a part is kept in three tiers:
 *
 * - a code of two bytes, its flags and length, which scoring reads for every match;
 * - spans and runs, which give the session, the range of times and the turn of many consecutive parts at once;
 * - details (time and label) in small pages, read only for the best matches and at a filter's edges.
 */

export const CODE_PAGE_BITS = 14;
export const CODE_PAGE_PARTS = 1 << CODE_PAGE_BITS;

export const DETAIL_PAGE_BITS = 6;
export const DETAIL_PAGE_PARTS = 1 << DETAIL_PAGE_BITS;
export const DETAIL_BYTES = 5;
/** Offsets within a part's details. */
export const Detail = { time: 0, label: 4 } as const;

/**
 * The label of a transcript's part. Its low bits are one more than the position in `INTENTS` of its turn's intent, and
 * its high bits one more than the position in `ACTION_TYPES` of the event that it stands for. Either is 0 for none.
 */
export const Label = {
  intent: 31,
  actionShift: 5,
  /** In place of an action, when the tables must be asked: for several, a later type, a shape, a decision or a rule. */
  lookUp: 7,
} as const;

/** Lengths up to this are exact, and longer ones are within 2%. */
const EXACT_LENGTHS = 64;
const STEPS_PER_DOUBLING = 16;

/** A part's code: its flags in the low byte, and its length in terms in the high one. */
export function codeOf(flags: number, length: number): number {
  const step =
    length <= EXACT_LENGTHS
      ? length
      : EXACT_LENGTHS + Math.round(Math.log2(length / EXACT_LENGTHS) * STEPS_PER_DOUBLING);
  return (Math.min(step, 255) << 8) | flags;
}

const LENGTHS = new Int32Array(256).map((_, step) =>
  step <= EXACT_LENGTHS
    ? step
    : Math.round(EXACT_LENGTHS * 2 ** ((step - EXACT_LENGTHS) / STEPS_PER_DOUBLING)),
);

export function lengthOf(code: number): number {
  return LENGTHS[code >> 8] as number;
}
