import { existsSync } from "node:fs";
import { parseRef } from "@backtrail/schema";
import { redactPages, removeSources, type WikiChanges } from "@backtrail/wiki";
import type { Workspace } from "../workspace.js";
import { hasWiki, wikiPaths } from "./location.js";
import { dropNotes, readNotes, writeNotes } from "./notes-cache.js";
import { storedWiki, writeWiki } from "./open.js";
import type { WikiWriteOptions } from "./options.js";

function isUnused({ settings }: Workspace): boolean {
  return !hasWiki(settings) && !existsSync(wikiPaths(settings).state);
}

function pagesOf({ updated, removed }: WikiChanges): { pages: string[] } {
  return { pages: [...updated, ...removed].sort() };
}

interface Forgotten {
  sessionIds?: Iterable<string>;
  eventIds?: Iterable<string>;
  /** For sessions that may have been resumed: claims that cite this turn or a later one stay. */
  firstKeptTurns?: ReadonlyMap<string, number>;
}

/** Takes the claims, notes and cursors of sessions and events out of the wiki. It needs no index. */
export async function forgetInWiki(
  workspace: Workspace,
  { sessionIds = [], eventIds = [], firstKeptTurns }: Forgotten,
  { dryRun }: WikiWriteOptions = {},
): Promise<{ pages: string[] }> {
  const { settings } = workspace;
  const gone = new Set([...sessionIds, ...eventIds]);
  if (gone.size === 0 || isUnused(workspace)) return { pages: [] };
  const isTheirs = (text: string) => {
    const ref = parseRef(text);
    if (ref?.type !== "session") return ref !== null && gone.has(ref.eventId);
    const turn = Number(/^backtrail:\/\/[^/]+\/turn\/(\d+)/.exec(text)?.[1]);
    if (turn >= (firstKeptTurns?.get(ref.sessionId) ?? Infinity)) return false;
    // A person may have pasted a short ref.
    const isStart = (id: string) => ref.sessionId.length >= 8 && id.startsWith(ref.sessionId);
    return gone.has(ref.sessionId) || (ref.anchor === null && [...gone].some(isStart));
  };
  return writeWiki(workspace, (wiki) => {
    if (!dryRun) {
      const kept = [...readNotes(settings)].filter(([, { ids }]) => !ids.some((id) => gone.has(id)));
      writeNotes(settings, new Map(kept));
    }
    return pagesOf(removeSources(wiki, { ids: [...gone], isTheirs, dryRun }));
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
