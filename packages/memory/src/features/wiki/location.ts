import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { readNotes } from "../../core/notes.js";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";

export function wikiPaths({ paths }: Settings): { root: string; state: string } {
  return { root: join(paths.data, "wiki"), state: join(paths.state, "wiki") };
}

export function hasWiki(settings: Settings): boolean {
  return existsSync(wikiPaths(settings).root);
}

/** Notes and cursors can outlive the pages. */
export function hasWikiFiles(settings: Settings): boolean {
  return hasWiki(settings) || existsSync(wikiPaths(settings).state);
}

/**
 * The wiki's stamp, if the index has another one. Every refresh asks, so it opens no page and loads no parser.
 * An unfinished index does not know all that is excluded, so the pages wait for it.
 */
export function unindexedStamp(workspace: Workspace): string | undefined {
  const { settings } = workspace;
  const { root, state } = wikiPaths(settings);
  const files = hasWiki(settings) ? stampOf(root) + stampOf(join(state, "journal.json")) : "";
  return workspace.index()?.read((snapshot) => {
    const indexed = snapshot.note("wikiStamp") ?? "";
    const notes = files || indexed ? readNotes(snapshot) : null;
    // New history can change which claims an exclusion covers.
    const stamp = files && settings.isExcluded ? files + notes?.token : files;
    return notes?.complete && stamp !== indexed ? stamp : undefined;
  });
}

/** Changes whenever a file does, or any page or folder below a folder. It holds no name, which could be a secret. */
function stampOf(path: string): string {
  try {
    const stats = statSync(path);
    const below = (stats.isDirectory() ? readdirSync(path, { withFileTypes: true }) : [])
      .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
      .flatMap((entry) => (entry.isDirectory() || /\.md$/i.test(entry.name) ? join(path, entry.name) : []));
    return `${stats.ino} ${stats.size} ${stats.mtimeMs};${below.map(stampOf).join("")}`;
  } catch (error) {
    return `${(error as NodeJS.ErrnoException).code};`;
  }
}
