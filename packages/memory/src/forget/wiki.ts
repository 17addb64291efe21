import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Cleaner } from "../custody/cleaner.js";
import { listFiles, writeWhole } from "../custody/files.js";
import type { Workspace } from "../workspace.js";

/** Masks text in the wiki's pages. Returns those that change, by their path in the data folder. */
export async function cleanWiki(
  { settings }: Workspace,
  cleaner: Cleaner,
  _eventIds: ReadonlySet<string>,
  isDry: boolean,
): Promise<string[]> {
  const root = join(settings.paths.data, "wiki");
  return listFiles(root).files.flatMap((name) => {
    const text = readFileSync(join(root, name), "utf8");
    const masked = cleaner.text(text);
    if (masked === text) return [];
    if (!isDry) writeWhole(join(root, name), masked);
    return `wiki/${name}`;
  });
}
