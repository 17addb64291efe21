import { join } from "node:path";
import { isInUse } from "@backtrail/schema/files";
import type { DataFolder } from "../folder/data-folder.js";
import type { Task } from "../task.js";
import { Cleaner } from "./cleaner.js";
import { ForgetFilter } from "./filter.js";
import { noteForgetting, readForgetting } from "./progress.js";
import { reachOf } from "./reach.js";
import { rewrite, type SurveyOptions, survey } from "./rewrite.js";
import { tombstoneIdOf } from "./traces.js";

/** Each attempt rewrites the index, so a reader does not make one every time. */
const RETRY_MS = 5 * 60_000;

/**
 * Applies the tombstones to all that is stored, unless that has been done. Every refresh calls it, so a `forget`
 * is decided the moment its tombstone is written. The caller holds the writer's lock.
 *
 * @param options - With a `reach`, that is looked at again even if nothing is new.
 * @returns Warnings.
 */
export async function applyTombstones(folder: DataFolder, options: SurveyOptions = {}): Promise<string[]> {
  const forgetFilter = ForgetFilter.read(folder);
  const { tombstones, traces, version } = forgetFilter;
  const progress = readForgetting(folder);
  if (tombstones.list.length === 0 || (!options.reach && progress.settled === version)) return [];
  const applied = Object.fromEntries(tombstones.list.map(({ event_id: id }) => [id, 0]));
  for (const id of traces.map(tombstoneIdOf)) applied[id] = (applied[id] ?? 0) + 1;
  const isDue = (id: string) => progress.applied[id] !== applied[id];
  const reach =
    options.reach ??
    reachOf(
      folder,
      tombstones.list.filter(({ event_id: id }) => isDue(id)),
      traces.filter((trace) => isDue(tombstoneIdOf(trace))),
    );
  const cleaner = new Cleaner(forgetFilter);
  const found = await survey(folder, cleaner, { ...options, reach });
  await rewrite(folder, cleaner, found).catch((error: NodeJS.ErrnoException) => {
    const isRefused = isInUse(error) || error.code === "EACCES";
    if (isRefused && error.path && !error.path.startsWith(join(folder.paths.data, "index")))
      noteForgetting(folder, { blocked: { version, at: Date.now(), message: error.message } });
    throw error;
  });
  const warnings = await folder.owner.dropStale();
  noteForgetting(folder, { settled: version, applied, blocked: null });
  return warnings;
}

/**
 * Like {@link applyTombstones}, for a caller that only wants to read. A file that cannot be replaced, as when Windows
 * has it open, gives a warning, and `withheldSessions` then names the sessions that must not be read.
 */
export async function tryTombstones(folder: DataFolder, task: Task): Promise<string[]> {
  const warning = () => {
    const { blocked } = readForgetting(folder);
    if (
      blocked?.version !== ForgetFilter.read(folder).version ||
      Math.abs(Date.now() - blocked.at) > RETRY_MS
    )
      return undefined;
    return [
      `Forgetting is not finished (${blocked.message}), and the sessions that it changes are left out. Close the program that has the file open, and run \`backtrail index\`.`,
    ];
  };
  try {
    return warning() ?? (await applyTombstones(folder, task));
  } catch (error) {
    const fresh = warning();
    if (!fresh) throw error;
    return fresh;
  }
}
