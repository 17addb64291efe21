import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Memory, SearchOptions, SearchResult } from "@backtrail/memory";
import type { History } from "../../history/generate.js";
import { envOf, type Folders } from "../processes.js";
import { median } from "../timing.js";
import type { Query } from "./mix.js";

async function withMemory<Result>(
  folders: Folders,
  use: (memory: Memory) => Promise<Result>,
): Promise<Result> {
  // Loaded late, so that the floor does not pay for it.
  const { openMemory } = await import("@backtrail/memory");
  const memory = await openMemory({ env: envOf(folders) });
  try {
    return await use(memory);
  } finally {
    await memory.close();
  }
}

/** The median milliseconds of each query in a running process, after a round that is not counted. */
export function timeWarmSearches(folders: Folders, queries: Query[], runs: number): Promise<number[]> {
  return withMemory(folders, async (memory) => {
    const samples = queries.map((query) => ({ ...query, times: [] as number[] }));
    for (let round = 0; round <= runs; round++) {
      for (const { text, filters, times } of samples) {
        const started = performance.now();
        await memory.search(text, filters);
        if (round > 0) times.push(performance.now() - started);
      }
    }
    return samples.map(({ times }) => median(times));
  });
}

const refsOf = ({ results }: SearchResult) => results.flatMap(({ hits }) => hits.map(({ ref }) => ref));

/** For each query, how many of the exhaustive top 10 there are, and how many the default search shares. */
export function compareWithExhaustive(
  folders: Folders,
  queries: Query[],
): Promise<{ of: number; shared: number }[]> {
  return withMemory(folders, async (memory) => {
    const overlaps = [];
    for (const { text, filters } of queries) {
      const exhaustive: SearchOptions & { exhaustive: true } = { ...filters, exhaustive: true };
      const planned = new Set(refsOf(await memory.search(text, filters)));
      const best = refsOf(await memory.search(text, exhaustive));
      overlaps.push({ of: best.length, shared: best.filter((ref) => planned.has(ref)).length });
    }
    return overlaps;
  });
}

/** A needle counts as found only in the session where it was planted. */
export function findNeedles(folders: Folders): Promise<{ lost: string[]; echoHits: number }> {
  const { needles, echoed }: History = JSON.parse(readFileSync(join(folders.home, "needles.json"), "utf8"));
  return withMemory(folders, async (memory) => {
    const lost = [];
    for (const { needle, sessionId } of needles) {
      const { results } = await memory.search(needle);
      if (!results.some((result) => result.sessionId === sessionId)) lost.push(needle);
    }
    return { lost, echoHits: (await memory.search(echoed)).totalHits };
  });
}
