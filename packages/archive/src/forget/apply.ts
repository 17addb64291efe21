import { join } from "node:path";
import { isInUse } from "@backtrail/schema/files";
import type { DataFolder } from "../folder/data-folder.js";
import type { Task } from "../task.js";
import { Cleaner } from "./cleaner.js";
import { ForgetFilter } from "./filter.js";
import { noteForgetting, readForgetting } from "./progress.js";
import { rewrite, type SurveyOptions, survey } from "./rewrite.js";

/** Each attempt costs a new index, so a reader does not make one every time. */
const RETRY_MS = 5 * 60_000;

/**
 * Applies the tombstones to all that is stored, unless that has been done. Every refresh calls it, so a `forget`
 * is decided the moment its tombstone is written. The caller holds the writer's lock.
 *
 * @returns Warnings.
 */
export async function applyTombstones(
  folder: DataFolder,
  options: SurveyOptions = {},
  isForced = false,
): Promise<string[]> {
  const forgetFilter = ForgetFilter.read(folder);
  const { tombstones, version } = forgetFilter;
  if (tombstones.list.length === 0 || (!isForced && readForgetting(folder).settled === version)) return [];
  const cleaner = new Cleaner(forgetFilter);
  const found = await survey(folder, cleaner, options);
  await rewrite(folder, cleaner, found).catch((error: NodeJS.ErrnoException) => {
    const isRefused = isInUse(error) || error.code === "EACCES";
    if (isRefused && error.path && !error.path.startsWith(join(folder.paths.data, "index")))
      noteForgetting(folder, { blocked: { version, at: Date.now(), message: error.message } });
    throw error;
  });
  const warnings = await folder.owner.dropStale();
  noteForgetting(folder, { settled: version, blocked: null });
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
