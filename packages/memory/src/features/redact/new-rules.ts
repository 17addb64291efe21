import type { TaskOptions } from "../../core/options/task.js";
import { counted } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { noteRules } from "../../ingest/refresh/applied-rules.js";
import { audit } from "../custody/audit.js";
import { Cleaner } from "../custody/cleaner.js";
import { ForgetFilter } from "../forget/filter.js";
import { changesOf, type Findings } from "../forget/rewrite.js";
import { survey, sweep } from "../forget/sweep.js";

/**
 * Applies today's built-in rules to all that is stored, and notes that it is done. The note comes last, so a run
 * that is killed is made again. The caller holds the writer's lock, and refreshes afterwards.
 *
 * @returns Warnings. A failure is one, since it must not keep anyone from searching.
 */
export async function applyNewRules(workspace: Workspace, options: TaskOptions): Promise<string[]> {
  const { settings } = workspace;
  try {
    const cleaner = Cleaner.upgrading(ForgetFilter.read(settings.paths.data));
    const isChanged = await maskStored(workspace, cleaner, await survey(workspace, cleaner, options));
    const warnings = isChanged ? await (await import("../forget/vectors.js")).dropStaleVectors(settings) : [];
    noteRules(settings, "applied");
    return warnings;
  } catch (error) {
    if (options.signal?.aborted) throw error;
    noteRules(settings, "failed");
    return [
      `New redaction rules could not be applied to what is stored. Run \`backtrail redact\`. ${(error as Error).message}`,
    ];
  }
}

/** Rewrites what a survey found, and leaves an audit event. Returns whether there was anything. */
export async function maskStored(workspace: Workspace, cleaner: Cleaner, found: Findings): Promise<boolean> {
  const files = changesOf(found).files.length;
  if (files === 0) return false;
  await sweep(workspace, cleaner, found);
  audit(workspace.settings, "redact", `Masked secrets in ${counted(files, "file")}`, { files });
  return true;
}
