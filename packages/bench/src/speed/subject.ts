import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "@backtrail/schema/files";
import { progress } from "../command/run.js";
import type { History } from "../history/generate.js";
import { backtrail, type Folders, run } from "./processes.js";
import type { QueryFigures } from "./rows.js";
import { runTask } from "./run-task.js";
import type { Query } from "./tasks/mix.js";

/** From this size on, a history is a heavy user's, and the targets for 2.9 GB apply. */
export const HEAVY_MB = 2900;

/** A history, and what measuring it needs. */
export interface MeasuredHistory extends Folders {
  /** Each kind has its own targets. */
  kind: "small" | "heavy" | "real";
  history: History;
  /** Measures add their figures to each query. */
  queries: (Query & QueryFigures)[];
  runs: number;
  /** How long its first index took, once that is measured. */
  indexMs?: number;
}

/** The folders of one history in the work folder. `write` fills the home, unless an earlier run has. */
export async function prepareHome(
  folder: string,
  name: string,
  write: (home: string) => Promise<unknown>,
): Promise<Folders> {
  const folders = { home: join(folder, name, "home"), data: join(folder, name, "data") };
  if (!existsSync(join(folders.home, "needles.json"))) {
    progress(`Writing ${name}...`);
    removeTree(join(folder, name));
    await write(folders.home);
  }
  return folders;
}

function historyIn({ home }: Folders): History {
  return JSON.parse(readFileSync(join(home, "needles.json"), "utf8"));
}

export async function generatedSubject(folder: string, mb: number, runs: number): Promise<MeasuredHistory> {
  const folders = await prepareHome(folder, `history-${mb}`, (home) => runTask("writeHistory", home, { mb }));
  const history = historyIn(folders);
  const { result: queries } = await runTask("generatedMix", history.needles.at(0)?.needle ?? "");
  return { ...folders, kind: mb >= HEAVY_MB ? "heavy" : "small", history, queries, runs };
}

export async function realSubject(folder: string, homes: string[], runs: number): Promise<MeasuredHistory> {
  // A kept copy might be of other homes.
  removeTree(join(folder, "real", "home"));
  const folders = await prepareHome(folder, "real", (home) => runTask("copyHistory", homes, home));
  const { result: queries } = await runTask("realMix", folders.home);
  return { ...folders, kind: "real", history: historyIn(folders), queries, runs };
}

export async function ensureIndexed(folders: Folders): Promise<void> {
  await run(backtrail(folders, "index"));
}

export function removeData({ data }: Folders): void {
  removeTree(data);
}

/** A query as it is typed after `backtrail search`. */
export function argumentsOf({ text, filters }: Query): string[] {
  return [text, ...Object.entries(filters).flatMap(([name, value]) => [`--${name}`, value])];
}
