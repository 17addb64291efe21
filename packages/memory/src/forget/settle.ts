import { Cleaner } from "../custody/cleaner.js";
import { noteForgetting, readForgetting } from "../custody/derived.js";
import type { Workspace } from "../workspace.js";
import { Sieve } from "./sieve.js";
import { type SurveyOptions, survey, sweep } from "./sweep.js";

/**
 * Applies the tombstones to all that is stored, unless that has been done. Every refresh calls it, so a `forget`
 * is decided the moment its tombstone is written. The caller holds the writer's lock.
 *
 * @returns Warnings.
 */
export async function settle(
  workspace: Workspace,
  options: SurveyOptions,
  isForced = false,
): Promise<string[]> {
  const { settings } = workspace;
  const sieve = Sieve.read(settings.paths.data);
  if (sieve.tombstones.list.length === 0) return [];
  if (!isForced && readForgetting(settings).settled === sieve.version) return [];
  const cleaner = new Cleaner(sieve);
  await sweep(workspace, cleaner, await survey(workspace, cleaner, options));
  const warnings = await (await import("./vectors.js")).dropStaleVectors(settings);
  noteForgetting(settings, { settled: sieve.version });
  return warnings;
}
