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

/** A generated history, and what measuring it needs. */
export interface MeasuredHistory extends Folders {
  mb: number;
  history: History;
  /** Measures add their figures to each query. */
  queries: (Query & QueryFigures)[];
  runs: number;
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

export async function prepareSubject(folder: string, mb: number, runs: number): Promise<MeasuredHistory> {
  const folders = await prepareHome(folder, `history-${mb}`, (home) => runTask("writeHistory", home, { mb }));
  const history: History = JSON.parse(readFileSync(join(folders.home, "needles.json"), "utf8"));
  const { result: queries } = await runTask("queryMix", history.needles.at(0)?.needle ?? "");
  return { ...folders, mb, history, queries, runs };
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
