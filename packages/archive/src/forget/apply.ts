import type { Workspace } from "../../core/workspace.js";
import { noteBlocked } from "../../ingest/refresh/blocked-forget.js";
import { Cleaner } from "../custody/cleaner.js";
import { noteForgetting, readForgetting } from "../custody/derived.js";
import { ForgetFilter } from "./filter.js";
import type { SurveyOptions } from "./rewrite.js";
import { survey, sweep } from "./sweep.js";

/**
 * Applies the tombstones to all that is stored, unless that has been done. Every refresh calls it, so a `forget`
 * is decided the moment its tombstone is written. The caller holds the writer's lock.
 *
 * @returns Warnings.
 */
export async function applyTombstones(
  workspace: Workspace,
  options: SurveyOptions,
  isForced = false,
): Promise<string[]> {
  const { settings } = workspace;
  const forgetFilter = ForgetFilter.read(settings.paths.data);
  if (forgetFilter.tombstones.list.length === 0) return [];
  if (!isForced && readForgetting(settings).settled === forgetFilter.version) return [];
  const cleaner = new Cleaner(forgetFilter);
  const found = await survey(workspace, cleaner, options);
  await sweep(workspace, cleaner, found).catch((error) => {
    noteBlocked(settings, forgetFilter.version, error);
    throw error;
  });
  const warnings = await (await import("./vectors.js")).dropStaleVectors(settings);
  noteForgetting(settings, { settled: forgetFilter.version, blocked: null });
  return warnings;
}
