import type { Removal } from "@backtrail/archive";
import { type CitedHistory, redactPages, removeHistory, type WikiChanges } from "@backtrail/wiki";
import type { Workspace } from "../../core/workspace.js";
import { dropNotes } from "./notes-cache.js";
import { storedWiki, writeWiki } from "./open.js";
import type { WikiWriteOptions } from "./options.js";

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
  if (gone.size === 0) return { pages: [] };
  return writeWiki(workspace, (wiki) => {
    if (!dryRun) dropNotes(settings);
    return pagesOf(removeHistory(wiki, { sessionIds: gone, firstKeptTurns }, { dryRun }));
  });
}

/** Masks the pages anew, and drops the notes that they were built from. */
async function redactWiki(
  workspace: Workspace,
  redact: (text: string) => string,
  { dryRun }: WikiWriteOptions = {},
): Promise<{ pages: string[] }> {
  return writeWiki(workspace, () => {
    if (!dryRun) dropNotes(workspace.settings);
    return pagesOf(redactPages(storedWiki(workspace.settings, redact), { dryRun }));
  });
}

/** Drops forgotten sources' claims and masks text. Returns the pages that change, by their path in the data folder. */
export async function cleanWiki(
  workspace: Workspace,
  { mask, ...sources }: Removal,
  dryRun: boolean,
): Promise<string[]> {
  const dropped = await forgetInWiki(workspace, sources, { dryRun });
  const masked = await redactWiki(workspace, mask, { dryRun });
  // A block that holds a text both plain and with Markdown's escapes loses one form at a time.
  if (!dryRun && masked.pages.length > 0) await redactWiki(workspace, mask);
  return [...new Set([...dropped.pages, ...masked.pages])].map((page) => `wiki/${page}`);
}
