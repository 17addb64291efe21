import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { EmbedResult, SearchResult } from "@backtrail/memory";
import { progress } from "../../command/run.js";
import { startFakeEmbedder } from "../../vectors/fake-embedder.js";
import { backtrail, type Folders, run, runJson } from "../processes.js";
import { duration, row, type SpeedRow } from "../rows.js";
import { runTask } from "../run-task.js";
import { argumentsOf, prepareHome } from "../subject.js";
import type { Query } from "../tasks/mix.js";
import { againstBare, median, type Trial } from "../timing.js";

const DIMENSIONS = 384;

function searchTrial(folders: Folders, query: Query, mode: "keyword" | "hybrid"): Trial {
  return async () => {
    const { ms, stdout } = await run(
      backtrail(folders, "search", ...argumentsOf(query), "--mode", mode, "--json"),
    );
    const { coverage }: SearchResult = JSON.parse(stdout);
    if (mode === "hybrid" && !coverage.vectors)
      throw new Error(`A hybrid search used no vectors. ${coverage.notices.join(" ")}`);
    return ms;
  };
}

/** What vectors add to a cold search. A real embedder's own time comes on top. */
export async function hybridSearch(folder: string, turns: number, runs: number): Promise<SpeedRow[]> {
  const folders = await prepareHome(folder, `talk-${turns}`, (home) => runTask("writeTalk", home, turns));
  const queries = (await runTask("generatedMix", "")).result.filter(({ group }) => group === "question");
  const embedder = await startFakeEmbedder(DIMENSIONS);
  try {
    mkdirSync(folders.data, { recursive: true });
    const config = { embedder: { url: embedder.url, model: "made-up" } };
    writeFileSync(join(folders.data, "config.json"), JSON.stringify(config));
    progress("Indexing and embedding...");
    const { total } = await runJson<EmbedResult>(backtrail(folders, "embed"));
    const trials = queries.flatMap((query) => [
      searchTrial(folders, query, "keyword"),
      searchTrial(folders, query, "hybrid"),
    ]);
    const { bareMs, medians } = await againstBare(trials, runs);
    const keywordMs = median(medians.filter((_, i) => i % 2 === 0));
    const hybridMs = median(medians.filter((_, i) => i % 2 === 1));
    return [
      row({
        id: "hybrid",
        measure: `Added by hybrid search, ${turns} turns (${total} vectors of ${DIMENSIONS})`,
        figure: `${duration(hybridMs)} against ${duration(keywordMs)} (bare ${duration(bareMs)})`,
        value: (hybridMs - keywordMs) / bareMs,
        unit: " × bare",
        target: { atMost: 3 },
      }),
    ];
  } finally {
    embedder.stop();
  }
}
