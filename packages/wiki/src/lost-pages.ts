import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildWiki } from "./build/build.js";
import { INDEX, INSTRUCTIONS } from "./pages/names.js";
import { type CitedHistory, removeHistory } from "./remove-history.js";
import { openWiki } from "./storage/wiki.js";

/**
 * The files of an earlier wiki, as in a backup, with text that the wiki in `root` lacks. Claims of forgotten sources
 * do not count, nor does text that a build wrote, as long as there is a wiki in `root` to build.
 *
 * @param current - `elsewhere` has the paths of files that do not lie under their names in `root`.
 * @param files - The earlier wiki, by path in it.
 * @param isOwn - It is an earlier state of this wiki, so a page that differs was edited.
 */
export function lostPages(
  {
    root,
    elsewhere,
    redact,
  }: { root: string; elsewhere?: ReadonlyMap<string, string>; redact(text: string): string },
  files: ReadonlyMap<string, Buffer>,
  forgotten: CitedHistory,
  isOwn: boolean,
): string[] {
  const earlier = openWiki({ files: new Map([...files].map(([name, bytes]) => [name, String(bytes)])) });
  removeHistory(earlier, forgotten);
  if (existsSync(root)) buildWiki(earlier, []);
  const pages = new Map(earlier.pages().map(({ page, markdown }) => [page, markdown]));
  return [...files.keys()].filter((name) => {
    const isRemoved = name.endsWith(".md") && !pages.has(name) && name !== INSTRUCTIONS;
    if (isRemoved || name.startsWith(".backtrail/") || name.endsWith(".DS_Store") || redact(name) !== name)
      return false;
    const path = elsewhere?.get(name) ?? join(root, name);
    if (!existsSync(path)) return true;
    if (isOwn || name === INDEX) return false;
    const text = redact(readFileSync(path, "utf8"));
    return !redact(pages.get(name) ?? String(files.get(name)))
      .split("\n")
      .every((line) => text.includes(line.trim()));
  });
}
