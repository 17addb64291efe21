import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { WikiBuildResult } from "@backtrail/memory";
import { removeTree } from "@backtrail/schema/files";
import { backtrail, run, runJson } from "../processes.js";
import { bareRow, row, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { againstBare, trialOf } from "../timing.js";
import { SLOWEST_SEARCH } from "./searching.js";

const PAGES = 300;

/** Builds a wiki, copies its pages up to some hundreds, and removes it again, so that other measures see none. */
export async function wiki(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const root = join(subject.data, "wiki");
  const build = backtrail(subject, "wiki", "build");
  const text = subject.queries.at(-1)?.text ?? "";
  const search = trialOf(backtrail(subject, "search", text));
  const milliseconds = (id: string, measure: string, figure: string, value: number | undefined) =>
    row({ id, measure, figure, value: value ?? null, unit: " ms", target: null });
  try {
    const first = await run(build);
    const { sources } = await runJson<WikiBuildResult>(build);
    const again = await run(build);
    // A small history has few pages, and none about entities.
    const pages = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((page) =>
      page.endsWith(".md"),
    );
    mkdirSync(join(root, "entities"), { recursive: true });
    for (let copy = 0; copy < PAGES; copy++)
      copyFileSync(join(root, pages[copy % pages.length] ?? ""), join(root, "entities", `Copy${copy}.md`));
    const { medians, bareMs } = await againstBare(
      [search, trialOf(backtrail(subject, "wiki", "query", text))],
      subject.runs,
    );
    return [
      milliseconds("wiki-build", "wiki build, first", `${sources} sources`, first.ms),
      milliseconds("wiki-update", "wiki build, nothing new", "", again.ms),
      bareRow(
        "wiki-search",
        `Cold question beside ${PAGES} wiki pages`,
        medians[0] ?? Number.NaN,
        bareMs,
        SLOWEST_SEARCH,
      ),
      milliseconds("wiki-query", `wiki query, ${PAGES} pages`, "", medians[1]),
    ];
  } finally {
    for (const folder of [root, join(subject.data, "state", "wiki")]) removeTree(folder);
  }
}
