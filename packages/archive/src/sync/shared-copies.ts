import { dirname } from "node:path";
import { inspect } from "../folder/inspect.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { duplicatesAmong, holdsAll } from "../merge/duplicates.js";
import type { SharedFolder } from "./shared-folder.js";

/** Whether one of these files of the shared folder holds all of `file`. */
export async function isHeldBy(
  folder: SharedFolder,
  names: readonly string[],
  file: ArchiveFile,
): Promise<boolean> {
  return [...(await wholeFiles(folder, names)).values()].some((holder) => holdsAll(holder, file));
}

/**
 * Deletes those of one stream's copies that another holds.
 *
 * @param isOutdated - Picks those that go first where copies are equal. Otherwise every machine keeps the same one.
 */
export async function removeDuplicates(
  folder: SharedFolder,
  names: readonly string[],
  isOutdated: (name: string) => boolean,
): Promise<void> {
  if (names.length < 2) return;
  const ranked = names.toSorted().sort((a, b) => Number(isOutdated(a)) - Number(isOutdated(b)));
  for (const name of duplicatesAmong(await wholeFiles(folder, ranked))) {
    folder.remove(name);
    folder.removeIfEmpty(dirname(name));
  }
}

async function wholeFiles(folder: SharedFolder, names: readonly string[]): Promise<Map<string, ArchiveFile>> {
  const files = new Map<string, ArchiveFile>();
  for (const name of names) {
    const bytes = folder.admits(name) ? await folder.read(name) : null;
    if (bytes && inspect(name, bytes, name, false) === "whole")
      files.set(name, ArchiveFile.parse(bytes, name));
  }
  return files;
}
