import { createRedactor } from "@backtrail/redact";
import { audit } from "../folder/audit.js";
import type { DataFolder } from "../folder/data-folder.js";
import { counted, type Task } from "../task.js";
import { noteRules } from "./applied-rules.js";
import { Cleaner } from "./cleaner.js";
import { ForgetFilter } from "./filter.js";
import { changesOf, type Findings, rewrite, survey } from "./rewrite.js";
import { guardShape } from "./shape.js";

/** Applies today's redaction rules, and the patterns of config.json, to all that is stored. */
export async function redact(folder: DataFolder, { dryRun, ...task }: Task & { dryRun?: boolean } = {}) {
  const redactor = createRedactor(folder.config.redaction);
  const result = await folder.owner.exclusively(task.signal, async () => {
    const cleaner = new Cleaner(ForgetFilter.read(folder), redactor);
    const remedy = `Narrow "redaction.patterns" in ${folder.paths.config}.`;
    const found = await survey(folder, cleaner, {
      ...task,
      ...guardShape(folder.formats, "What a pattern matches", remedy),
    });
    const { maskedSessions, maskedEvents, files } = changesOf(found);
    const changes = { rules: redactor.version, maskedSessions, maskedEvents, files };
    if (dryRun) return { status: "preview" as const, ...changes, warnings: [] as string[] };
    // Even with nothing to mask, the index may hold the words of a page that has since been edited or deleted.
    if (!(await maskStored(folder, cleaner, found)))
      await folder.owner.discard({ sessions: [], eventIds: [] });
    noteRules(folder, "applied");
    return { status: "redacted" as const, ...changes, warnings: await folder.owner.dropStale() };
  });
  if (!dryRun) await folder.owner.refresh(task);
  return result;
}

/**
 * Applies today's built-in rules to all that is stored, and notes that it is done. The note comes last, so a run
 * that is killed is made again. The caller holds the writer's lock, and refreshes afterwards.
 *
 * @returns Warnings. A failure is one, since it must not keep anyone from searching.
 */
export async function applyNewRules(folder: DataFolder, task: Task): Promise<string[]> {
  try {
    noteRules(folder, "started");
    const cleaner = Cleaner.upgrading(ForgetFilter.read(folder));
    const isChanged = await maskStored(folder, cleaner, await survey(folder, cleaner, task));
    const warnings = isChanged ? await folder.owner.dropStale() : [];
    noteRules(folder, "applied");
    return warnings;
  } catch (error) {
    if (task.signal?.aborted) throw error;
    noteRules(folder, "failed");
    return [
      `New redaction rules could not be applied to what is stored. Run \`backtrail redact\`. ${(error as Error).message}`,
    ];
  }
}

/** Rewrites what a survey found, and leaves an audit event. Returns whether there was anything. */
async function maskStored(folder: DataFolder, cleaner: Cleaner, found: Findings): Promise<boolean> {
  const files = changesOf(found).files.length;
  if (files === 0) return false;
  await rewrite(folder, cleaner, found);
  audit(folder, "redact", `Masked secrets in ${counted(files, "file")}`, { files });
  return true;
}
