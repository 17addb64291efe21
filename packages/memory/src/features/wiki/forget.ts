import { existsSync } from "node:fs";
import { type CitedHistory, redactPages, removeHistory, type WikiChanges } from "@backtrail/wiki";
import type { Workspace } from "../../core/workspace.js";
import { hasWiki, wikiPaths } from "./location.js";
import { dropNotes } from "./notes-cache.js";
import { storedWiki, writeWiki } from "./open.js";
import type { WikiWriteOptions } from "./options.js";

function isUnused({ settings }: Workspace): boolean {
  return !hasWiki(settings) && !existsSync(wikiPaths(settings).state);
}

function pagesOf({ updated, removed }: WikiChanges): { pages: string[] } {
  return { pages: [...updated, ...removed].sort() };
}

/** Takes the claims, notes and cursors of sessions and events out of the wiki. It needs no index. */
export async function forgetInWiki(
  workspace: Workspace,
  { sessionIds = [], eventIds = [], firstKeptTurns }: CitedHistory,
  { dryRun }: WikiWriteOptions = {},
): Promise<{ pages: string[] }> {
  const { settings } = workspace;
  const gone = new Set([...sessionIds, ...eventIds]);
  if (gone.size === 0 || isUnused(workspace)) return { pages: [] };
  return writeWiki(workspace, (wiki) => {
    if (!dryRun) dropNotes(settings);
    return pagesOf(removeHistory(wiki, { sessionIds: gone, firstKeptTurns }, { dryRun }));
  });
}

/** Masks the pages anew, and drops the notes that they were built from. */
export async function redactWiki(
  workspace: Workspace,
  redact: (text: string) => string,
  { dryRun }: WikiWriteOptions = {},
): Promise<{ pages: string[] }> {
  if (isUnused(workspace)) return { pages: [] };
  return writeWiki(workspace, () => {
    if (!dryRun) dropNotes(workspace.settings);
    return pagesOf(redactPages(storedWiki(workspace.settings, redact), { dryRun }));
  });
}
