import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { SearchResult } from "@backtrail/memory";
import { BARE_NODE, backtrail, runJson, start } from "../processes.js";
import { bareRow, duration, row, type SpeedRow } from "../rows.js";
import { runTask } from "../run-task.js";
import { argumentsOf, type MeasuredHistory } from "../subject.js";
import { againstBare, median, type Trial, trialOf } from "../timing.js";

/** No search may take longer than this many starts of bare Node. */
export const SLOWEST_SEARCH = 5.5;

/** Ripgrep at its fastest: it counts one rare, literal word. Undefined when it is not installed. */
function ripgrepTrial({ home, queries }: MeasuredHistory): Trial | undefined {
  const name = process.platform === "win32" ? "rg.exe" : "rg";
  const file = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!file) return undefined;
  const args = ["--count", "--fixed-strings", "--hidden", "--no-ignore", queries[0]?.text ?? "", home];
  return async () => {
    const { ms, status, stderr } = await start({ file, args, env: {} }).finished;
    if (status !== 0 && status !== 1) throw new Error(`ripgrep failed: ${stderr}`);
    return ms;
  };
}

export async function coldSearch(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const { queries, runs, kind } = subject;
  const trials = [];
  for (const query of queries) {
    const search = backtrail(subject, "search", ...argumentsOf(query));
    query.hits = (await runJson<SearchResult>(search)).totalHits;
    trials.push(trialOf(search));
  }
  const ripgrep = ripgrepTrial(subject);
  const { bareMs, medians } = await againstBare(ripgrep ? [...trials, ripgrep] : trials, runs);
  const ripgrepMs = ripgrep && medians.pop();
  for (const [i, query] of queries.entries()) {
    query.coldMs = medians[i] ?? Number.NaN;
    query.timesBare = query.coldMs / bareMs;
  }
  return [
    bareRow(
      "search-median",
      "Cold search, median of the mix",
      median(medians),
      bareMs,
      kind === "real" ? 3 : 3.5,
    ),
    bareRow(
      "search-slowest",
      "Cold search, slowest of the mix",
      Math.max(...medians),
      bareMs,
      SLOWEST_SEARCH,
    ),
    await rewordedSearch(subject),
    row({
      id: "search-ripgrep",
      measure: "Cold search against ripgrep",
      figure: ripgrepMs ? `ripgrep ${duration(ripgrepMs)}` : "rg is not on PATH",
      value: ripgrepMs ? ripgrepMs / median(medians) : null,
      unit: " × as fast",
      target: kind === "heavy" ? { atLeast: 3 } : null,
    }),
  ];
}

/** One question of the mix, alone and with the other three as its rewordings. */
async function rewordedSearch(subject: MeasuredHistory): Promise<SpeedRow> {
  const [first = "", ...others] = subject.queries.flatMap(({ group, text }) =>
    group === "question" ? text : [],
  );
  const trials = [[], others].map((also) =>
    trialOf(backtrail(subject, "search", first, ...also.flatMap((text) => ["--also", text]))),
  );
  const [plainMs = Number.NaN, rewordedMs = Number.NaN] = (await againstBare(trials, subject.runs)).medians;
  return row({
    id: "search-reworded",
    measure: "Cold search with three rewordings",
    figure: `${duration(rewordedMs)} (plain ${duration(plainMs)})`,
    value: rewordedMs / plainMs,
    unit: " × plain",
    target: { atMost: 1.5 },
  });
}

export async function warmSearch({ home, data, queries, runs }: MeasuredHistory): Promise<SpeedRow[]> {
  const bare = async () => (await againstBare([trialOf(BARE_NODE)], runs)).bareMs;
  const before = await bare();
  const { result } = await runTask("timeWarmSearches", { home, data }, queries, runs);
  const bareMs = median([before, await bare()]);
  for (const [i, query] of queries.entries()) query.warmMs = result[i];
  return [bareRow("warm", "Warm memory.search, median", median(result), bareMs, 0.5)];
}
