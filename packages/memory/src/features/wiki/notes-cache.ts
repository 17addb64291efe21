import { createHash } from "node:crypto";
import { join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { DRAFT, removeFile } from "@backtrail/schema/files";
import { removeIndex } from "@backtrail/store";
import { ValueCache, withProjection } from "@backtrail/store/projections";
import { NOTES_VERSION, type Notes } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import type { View, Workspace } from "../../core/workspace.js";
import { wikiPaths } from "./location.js";

/** A source, whose notes hold for as long as it has this stamp. */
interface NoteSource {
  name: string;
  stamp: string;
  take(): Notes;
}

const pathOf = (settings: Settings, name: string) => join(wikiPaths(settings).state, name);

/** Everything that notes depend on besides their source. */
function basisOf({ timeZone, config }: Settings): string {
  const zone = timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return createHash("sha256")
    .update(JSON.stringify([NOTES_VERSION, zone, config.redaction]))
    .digest("hex");
}

/**
 * The notes of all sources, and how many sources had to be read for them. The caller holds the wiki's lock.
 *
 * @param options.keeps - Whether the notes of a source that is no longer listed stay.
 */
export async function currentNotes(
  workspace: Workspace,
  sourcesOf: (view: View) => NoteSource[],
  { isStored, dryRun, keeps }: { isStored: boolean; dryRun: boolean; keeps(name: string): boolean },
): Promise<{ notes: Notes[]; read: number }> {
  const { settings } = workspace;
  const path = isStored ? pathOf(settings, "notes.db") : null;
  const lock = dryRun ? "readOnly" : "writable";
  if (isStored && !dryRun) removeJsonCache(settings);
  const request = { path, lock, owner: workspace, basis: () => basisOf(settings) } as const;
  const found = await withProjection(ValueCache<Notes>, request, (cache, access) => {
    const all = cache.all();
    // Without an index, all history would seem to be gone.
    if (!workspace.index() && all.size > 0)
      throw new BacktrailError(
        "index_missing",
        "There is no index to build the wiki from. Run `backtrail index`.",
      );
    const saves = access === "writable" && !dryRun;
    return workspace.read((view) => {
      const sources = new Map(sourcesOf(view).map((source) => [source.name, source]));
      const { changed, removed } = cache.compare(
        new Map([...sources].map(([name, { stamp }]) => [name, stamp])),
      );
      for (const name of changed) {
        const { stamp, take } = sources.get(name) as NoteSource;
        const notes = take();
        all.set(name, notes);
        if (saves) cache.save(name, stamp, notes);
      }
      for (const name of removed) if (saves && !keeps(name)) cache.remove(name);
      const names = [...removed.filter(keeps), ...sources.keys()];
      return { notes: names.flatMap((name) => all.get(name) ?? []), read: changed.length };
    });
  });
  return found ?? { notes: [], read: 0 };
}

export function dropNotes(settings: Settings): void {
  removeIndex(pathOf(settings, "notes.db"));
  removeJsonCache(settings);
}

/** The first release kept the notes as JSON, and `forget` must leave no copy of them. */
function removeJsonCache(settings: Settings): void {
  for (const suffix of ["", ".tmp", `.new${DRAFT}`]) removeFile(pathOf(settings, `notes.json${suffix}`));
}
