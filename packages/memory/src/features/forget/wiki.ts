import type { Workspace } from "../../core/workspace.js";
import type { Cleaner } from "../custody/cleaner.js";
import { forgetInWiki, redactWiki } from "../wiki/forget.js";

/** Drops forgotten sources' claims and masks text. Returns the pages that change, by their path in the data folder. */
export async function cleanWiki(
  workspace: Workspace,
  cleaner: Cleaner,
  eventIds: ReadonlySet<string>,
  dryRun: boolean,
): Promise<string[]> {
  const { tombstones, traces } = cleaner.forgetFilter;
  const firstKeptTurns = new Map<string, number>();
  for (const { forgotten: sessionId, turnCount = Infinity } of traces) {
    const first = tombstones.covers({ sessionId }) ? Infinity : turnCount;
    firstKeptTurns.set(sessionId, Math.max(first, firstKeptTurns.get(sessionId) ?? 0));
  }
  const { sessionIds } = tombstones;
  const dropped = await forgetInWiki(workspace, { sessionIds, eventIds, firstKeptTurns }, { dryRun });
  const masked = await redactWiki(workspace, cleaner.text, { dryRun });
  // A block that holds a text both plain and with Markdown's escapes loses one form at a time.
  if (!dryRun && masked.pages.length > 0) await redactWiki(workspace, cleaner.text);
  return [...new Set([...dropped.pages, ...masked.pages])].map((page) => `wiki/${page}`);
}
