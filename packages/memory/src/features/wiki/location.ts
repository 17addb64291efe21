import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readIfThere, writeAtomic } from "@backtrail/schema/files";
import { expandHome } from "@backtrail/schema/log";
import { readNotes } from "../../core/notes.js";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";

/** Where a wiki lies. */
export interface WikiPlace {
  root: string;
  state: string;
  /** The user chose the folder, so it may hold other notes. */
  isShared: boolean;
}

/** What was forgotten while a folder could not be reached. */
export interface Missed {
  sessionIds: string[];
  eventIds: string[];
  firstKeptTurns: [string, number | null][];
}

export const RECORD = ".backtrail/written.json";

const stateOf = ({ paths }: Settings) => join(paths.state, "wiki");

function placeAt(settings: Settings, folder: string): WikiPlace {
  const { data } = settings.paths;
  const root = resolve(data, expandHome(folder, settings.env));
  return { root, state: stateOf(settings), isShared: root !== resolve(data, "wiki") };
}

/** Where config.json wants the wiki. */
export function wantedPlace(settings: Settings): WikiPlace {
  const { folder } = Object(settings.config.wiki);
  return placeAt(settings, (typeof folder === "string" && folder.trim()) || "wiki");
}

/** The chosen folders that pages were written to. `forget` must reach them, also after the setting has changed. */
export function knownFolders(settings: Settings): Map<string, Missed | null> {
  const text = readIfThere(join(stateOf(settings), "folders.json"));
  try {
    return new Map(Object.entries(JSON.parse(String(text)).folders));
  } catch {
    return new Map();
  }
}

export function saveFolders(settings: Settings, folders: ReadonlyMap<string, Missed | null>): void {
  const text = JSON.stringify({ version: 1, folders: Object.fromEntries(folders) });
  writeAtomic(join(stateOf(settings), "folders.json"), text);
}

function holdsWiki({ root, isShared }: WikiPlace): boolean {
  return existsSync(isShared ? join(root, RECORD) : root);
}

/** Every place that holds a wiki, the wanted one first. There are several after a restore or a change of the setting. */
export function wikiPlaces(settings: Settings): WikiPlace[] {
  const others = [...knownFolders(settings).keys(), "wiki"].map((folder) => placeAt(settings, folder));
  const places = new Map([wantedPlace(settings), ...others].map((place) => [place.root, place]));
  return [...places.values()].filter(holdsWiki);
}

/** Where the wiki is now. Until the next build, that can be where it was before the setting changed. */
export function wikiPaths(settings: Settings): WikiPlace {
  const wanted = wantedPlace(settings);
  return knownFolders(settings).has(wanted.root) ? wanted : (wikiPlaces(settings)[0] ?? wanted);
}

export function hasWiki(settings: Settings): boolean {
  return wikiPlaces(settings).length > 0;
}

/** Notes and cursors can outlive the pages. */
export function hasWikiFiles(settings: Settings): boolean {
  return hasWiki(settings) || existsSync(stateOf(settings));
}

/**
 * The wiki's stamp, if the index has another one. Every refresh asks, so it opens no page and loads no parser.
 * An unfinished index does not know all that is excluded, so the pages wait for it.
 */
export function unindexedStamp(workspace: Workspace): string | undefined {
  const { settings } = workspace;
  const [place] = wikiPlaces(settings);
  const files = place
    ? [...pathsToWatch(place), join(place.state, "journal.json")].map(stampOf).join("")
    : "";
  return workspace.index()?.read((snapshot) => {
    const indexed = snapshot.note("wikiStamp") ?? "";
    const notes = files || indexed ? readNotes(snapshot) : null;
    // New history can change which claims an exclusion covers.
    const stamp = files && settings.isExcluded ? files + notes?.token : files;
    return notes?.complete && stamp !== indexed ? stamp : undefined;
  });
}

/** In a shared folder, other notes are not even listed. */
function pathsToWatch({ root, isShared }: WikiPlace): string[] {
  if (!isShared) return [root];
  // The record has a line for each page.
  const pages = String(readIfThere(join(root, RECORD))).match(/^"(?:[^"\\]|\\.)+"(?=: )/gm) ?? [];
  return [RECORD, ...pages.map((page) => page.slice(1, -1))].map((name) => join(root, name));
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
