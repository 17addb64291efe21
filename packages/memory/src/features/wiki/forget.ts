import { join, relative, sep } from "node:path";
import type { Removal } from "@backtrail/archive";
import { type CitedHistory, redactPages, removeHistory, type Wiki } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { knownFolders, type Missed, saveFolders, wikiPaths, wikiPlaces } from "./location.js";
import { dropNotes } from "./notes-cache.js";
import { lockWiki, storedWiki, writeWiki } from "./open.js";

/**
 * Drops forgotten sources' claims, notes and cursors, and masks text, wherever pages lie. It needs no index.
 * Returns the pages that change, by their path from the data folder.
 */
export function cleanWiki(
  workspace: Workspace,
  { mask, ...sources }: Removal,
  dryRun: boolean,
): Promise<string[]> {
  const { settings } = workspace;
  return writeWiki(workspace, () => {
    const places = wikiPlaces(settings);
    if (!dryRun) {
      dropNotes(settings);
      const folders = knownFolders(settings);
      const away = [...folders].filter(([root]) => !places.some((place) => place.root === root));
      for (const [root, missed] of away)
        saveFolders(settings, folders.set(root, withMissed(missed, sources)));
    }
    // Cursors outlive the pages.
    return (places.length > 0 ? places : [wikiPaths(settings)]).flatMap((place) =>
      clean(storedWiki(settings, place, mask), sources, dryRun).map((page) =>
        relative(settings.paths.data, join(place.root, page)).replaceAll(sep, "/"),
      ),
    );
  });
}

function clean(wiki: Wiki, sources: CitedHistory, dryRun: boolean): string[] {
  const hasSources = [...(sources.sessionIds ?? []), ...(sources.eventIds ?? [])].length > 0;
  const dropped = hasSources ? [removeHistory(wiki, sources, { dryRun })] : [];
  const masked = redactPages(wiki, { dryRun });
  // A block that holds a text both plain and with Markdown's escapes loses one form at a time.
  if (!dryRun && masked.updated.length + masked.removed.length > 0) redactPages(wiki);
  return [
    ...new Set([...dropped, masked].flatMap(({ updated, removed }) => [...updated, ...removed].sort())),
  ];
}

function withMissed(
  earlier: Missed | null,
  { sessionIds = [], eventIds = [], firstKeptTurns }: CitedHistory,
): Missed {
  return {
    sessionIds: [...new Set([...(earlier?.sessionIds ?? []), ...sessionIds])],
    eventIds: [...new Set([...(earlier?.eventIds ?? []), ...eventIds])],
    firstKeptTurns: [...(firstKeptTurns ?? [])],
  };
}

/** Cleans the folders that are back, as on a disk that was not mounted during a forget. The caller holds the lock. */
export function catchUp(settings: Settings): void {
  const folders = knownFolders(settings);
  for (const place of wikiPlaces(settings)) {
    const missed = folders.get(place.root);
    if (!missed) continue;
    // JSON has null for Infinity.
    const firstKeptTurns = new Map(missed.firstKeptTurns.map(([id, turn]) => [id, turn ?? Infinity]));
    clean(storedWiki(settings, place), { ...missed, firstKeptTurns }, false);
    saveFolders(settings, folders.set(place.root, null));
  }
}

/** {@link catchUp} for a reader, who does not wait for the lock. */
export function catchUpIfFree({ settings, isInMemory }: Workspace): void {
  const release =
    !isInMemory && [...knownFolders(settings).values()].some(Boolean) ? lockWiki(settings) : null;
  if (typeof release !== "function") return;
  try {
    catchUp(settings);
  } finally {
    release();
  }
}
