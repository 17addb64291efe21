import { ArchiveFile } from "@backtrail/store/internal";
import { duplicatesAmong, holdsAll } from "./duplicates.js";
import { inspect } from "./inspect.js";
import type { SharedFolder } from "./shared-folder.js";

/** Whether one of these files of the shared folder holds all of `file`. */
export async function isHeldBy(
  folder: SharedFolder,
  names: readonly string[],
  file: ArchiveFile,
): Promise<boolean> {
  return [...(await wholeFiles(folder, names)).values()].some((holder) => holdsAll(holder, file));
}

/** Deletes those of one stream's copies that another holds. Of equal ones, every machine keeps the same. */
export async function removeDuplicates(folder: SharedFolder, names: readonly string[]): Promise<void> {
  if (names.length < 2) return;
  for (const name of duplicatesAmong(await wholeFiles(folder, names.toSorted()))) folder.remove(name);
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
