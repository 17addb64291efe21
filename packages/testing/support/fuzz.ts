/** `npm run fuzz` sets the seed, which also makes the runs longer. */
export const isFuzzing = Boolean(process.env.BACKTRAIL_FUZZ);
export const SEED = Number(process.env.BACKTRAIL_FUZZ) || 1;

/** Settings for `fc.assert`: this many cases in the suite, and twenty times as many when fuzzing. */
export const cases = (count: number) => ({ seed: SEED, numRuns: isFuzzing ? count * 20 : count });
