import { join } from "node:path";
import { crossesLink, readIfThere, statOf } from "@backtrail/schema/files";

/** The record of who wrote what, by its path in a wiki's folder. */
export const WRITTEN = ".backtrail/written.json";

/** The pages of a wiki that shares its folder with other notes: those that its record lists. It opens no other file. */
export function listedPages(root: string): string[] {
  let pages: unknown;
  try {
    pages = JSON.parse(String(readIfThere(join(root, WRITTEN)))).pages;
  } catch {
    // Whoever writes reads the record too, and reports its damage.
  }
  return Object.keys(pages ?? {}).filter(
    (page) =>
      /\.md$/i.test(page) &&
      !page.split(/[/\\]/).includes("..") &&
      statOf(join(root, page))?.isFile() &&
      !crossesLink(root, page),
  );
}
