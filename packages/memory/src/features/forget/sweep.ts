import type { Workspace } from "../../core/workspace.js";
import type { Cleaner } from "../custody/cleaner.js";
import { discardIndex, noteStale } from "../custody/derived.js";
import { type Findings, rewriteHistory, type SurveyOptions, surveyHistory } from "./rewrite.js";
import { cleanState } from "./state.js";
import { cleanWiki } from "./wiki.js";

/** Finds what a cleaner would change, and changes nothing. */
export async function survey(
  workspace: Workspace,
  cleaner: Cleaner,
  options: SurveyOptions,
): Promise<Findings> {
  const { paths } = workspace.settings;
  const found = await surveyHistory(paths, cleaner, options);
  found.others.push(...(await cleanState(paths.state, cleaner, true)));
  found.others.push(...(await cleanWiki(workspace, cleaner, found.removedEvents, true)));
  return found;
}

/**
 * Changes what a survey found. The index goes first and each file is replaced whole, so that after a kill nothing
 * points into a changed file, and the same sweep finishes the work. The caller holds the writer's lock.
 */
export async function sweep(workspace: Workspace, cleaner: Cleaner, found: Findings): Promise<void> {
  const { settings } = workspace;
  const { paths } = settings;
  const sessionIds = [...found.removed, ...found.removedFiles.values(), ...found.rewritten.values()].map(
    ({ sessionId }) => sessionId,
  );
  noteStale(settings, sessionIds, [...found.removedEvents, ...found.maskedEvents]);
  await discardIndex(workspace);
  await cleanWiki(workspace, cleaner, found.removedEvents, false);

  await rewriteHistory(paths, cleaner, found);
  await cleanState(paths.state, cleaner, false);
}
