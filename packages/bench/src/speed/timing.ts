import { BARE_NODE, type Program, run } from "./processes.js";

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** Something to time, which gives its own milliseconds. */
export type Trial = () => Promise<number>;

export function trialOf(program: Program): Trial {
  return async () => (await run(program)).ms;
}

/**
 * The median time of each trial, and of bare Node. They take turns, so that noise hits all alike.
 * A first round fills the system's file cache and is not counted.
 */
export async function againstBare(
  trials: readonly Trial[],
  runs: number,
): Promise<{ bareMs: number; medians: number[] }> {
  const bare: number[] = [];
  const samples = trials.map((trial) => ({ trial, times: [] as number[] }));
  for (const trial of trials) await trial();
  for (let round = 0; round < runs; round++) {
    for (const { trial, times } of samples) {
      bare.push((await run(BARE_NODE)).ms);
      times.push(await trial());
    }
  }
  return { bareMs: median(bare), medians: samples.map(({ times }) => median(times)) };
}
