import { join } from "node:path";
import type { GraphSearchResult } from "@backtrail/memory";
import { withNewTurns } from "../new-turns.js";
import { backtrail, run, runJson, runWatched } from "../processes.js";
import { bareRow, duration, memoryRow, row, type SpeedRow } from "../rows.js";
import { runTask } from "../run-task.js";
import type { MeasuredHistory } from "../subject.js";
import { againstBare } from "../timing.js";

/** Measures linking on generated observations, of which a hundredth are on one file. */
export async function buildGraphs(folder: string, count: number): Promise<SpeedRow[]> {
  const rows: SpeedRow[] = [];
  for (const isWhole of [false, true]) {
    const [id, verb] = isWhole ? ["graph-whole", "Whole graph in memory of"] : ["graph-link", "Linking"];
    const { result: quarter } = await runTask("buildCausalGraph", Math.ceil(count / 4), isWhole);
    const { result } = await runTask("buildCausalGraph", count, isWhole);
    const measure = `${verb} ${count.toLocaleString("en")} observations`;
    const figure = `${result.edges} edges; a quarter takes ${duration(quarter.ms)}`;
    rows.push(
      row({ id, measure, figure, value: result.ms / 1000, unit: " s", target: { atMost: 10 } }),
      memoryRow(`${id}-memory`, `${measure}, memory`, result.peakMb),
    );
  }
  return [...rows, ...(await readClaudeMem(folder, count))];
}

async function readClaudeMem(folder: string, count: number): Promise<SpeedRow[]> {
  const path = join(folder, "claude-mem.db");
  await runTask("writeClaudeMem", path, count);
  const folders = { home: join(folder, "claude-mem-home"), data: join(folder, "claude-mem-data") };
  const { ms, peakMb } = await runWatched(backtrail(folders, "graph", "rebuild", "--claude-mem", path));
  const measure = `graph rebuild --claude-mem, ${count.toLocaleString("en")} observations`;
  return [
    row({
      id: "graph-claude-mem",
      measure,
      figure: "",
      value: ms / 1000,
      unit: " s",
      target: { atMost: 10 },
    }),
    memoryRow("graph-claude-mem-memory", `${measure}, memory`, peakMb),
  ];
}

/** Before each question, the largest session gains an observation, so its project must be linked again from there. */
export async function askGraph(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const built = await runWatched(backtrail(subject, "graph", "rebuild"));
  const { projects } = await runJson<GraphSearchResult>(
    backtrail(subject, "graph", "search", "--limit", "100"),
  );
  const edit = projects
    .flatMap(({ observations }) => observations)
    .find((each) => each.filesModified.length > 0);
  const file = edit?.filesModified[0];
  if (!edit || !file) throw new Error("None of the newest observations changed a file.");

  return withNewTurns(subject, async (add) => {
    const questions = [
      ["why", file, "--project", edit.project],
      ["graph", "neighbors", edit.id],
    ];
    const trials = questions.map((words) => async () => {
      // A prompt that agrees turns the previous turn's proposal into a decision, which is a new observation.
      add(() => "ok do it");
      const { ms, stdout } = await run(backtrail(subject, ...words));
      if (!stdout.includes(edit.id)) throw new Error(`${words.join(" ")} missed observation ${edit.id}.`);
      return ms;
    });
    const { bareMs, medians } = await againstBare(trials, subject.runs);
    const [why = Number.NaN, neighbors = Number.NaN] = medians;
    return [
      memoryRow("graph-rebuild", "graph rebuild, memory", built.peakMb, duration(built.ms)),
      bareRow("why", "why, after a new turn", why, bareMs, 7),
      bareRow("neighbors", "graph neighbors, after a new turn", neighbors, bareMs, 7),
    ];
  });
}
