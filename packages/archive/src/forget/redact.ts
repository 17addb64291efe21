import { createRedactor } from "@backtrail/redact";
import type { Workspace } from "../../core/workspace.js";
import { noteRules } from "../../ingest/refresh/applied-rules.js";
import { withWriterLock } from "../../ingest/refresh/lock.js";
import { refresh } from "../../ingest/refresh/refresh.js";
import { Cleaner } from "../custody/cleaner.js";
import type { RedactOptions } from "../custody/options.js";
import type { RedactResult } from "../custody/schemas.js";
import { ForgetFilter } from "../forget/filter.js";
import { changesOf } from "../forget/rewrite.js";
import { guardShape } from "../forget/shape.js";
import { survey } from "../forget/sweep.js";
import { dropStaleVectors } from "../forget/vectors.js";
import { updateWiki } from "../wiki/update.js";
import { maskStored } from "./new-rules.js";

export async function redact(
  workspace: Workspace,
  { dryRun, ...task }: RedactOptions,
): Promise<RedactResult> {
  const { settings } = workspace;
  const redactor = createRedactor(settings.config.redaction);
  const result = await withWriterLock(workspace, task.signal, async (): Promise<RedactResult> => {
    const cleaner = new Cleaner(ForgetFilter.read(settings.paths.data), redactor);
    const guard = guardShape(
      "What a pattern matches",
      `Narrow "redaction.patterns" in ${settings.paths.config}.`,
    );
    const found = await survey(workspace, cleaner, { ...task, ...guard });
    const { maskedSessions, maskedEvents, files } = changesOf(found);
    const changes = { rules: redactor.version, maskedSessions, maskedEvents, files };
    if (dryRun) return { status: "preview", ...changes, warnings: [] };
    await maskStored(workspace, cleaner, found);
    noteRules(settings, "applied");
    return { status: "redacted", ...changes, warnings: await dropStaleVectors(settings) };
  });
  if (dryRun) return result;
  await refresh(workspace, "thorough", task);
  if (result.files.length > 0) await updateWiki(workspace);
  return result;
}
