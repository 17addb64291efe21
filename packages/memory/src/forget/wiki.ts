import type { Cleaner } from "../custody/cleaner.js";
import { forgetInWiki, redactWiki } from "../wiki/forget.js";
import type { Workspace } from "../workspace.js";

/** Drops forgotten sources' claims and masks text. Returns the pages that change, by their path in the data folder. */
export async function cleanWiki(
  workspace: Workspace,
  cleaner: Cleaner,
  eventIds: ReadonlySet<string>,
  dryRun: boolean,
): Promise<string[]> {
  const sessionIds = cleaner.forgetFilter.tombstones.list.flatMap(({ sessions }) => sessions ?? []);
  const dropped = await forgetInWiki(workspace, { sessionIds, eventIds }, { dryRun });
  const masked = await redactWiki(workspace, cleaner.text, { dryRun });
  // A block that holds a text both plain and with Markdown's escapes loses one form at a time.
  if (!dryRun && masked.pages.length > 0) await redactWiki(workspace, cleaner.text);
  return [...new Set([...dropped.pages, ...masked.pages])].map((page) => `wiki/${page}`);
}
