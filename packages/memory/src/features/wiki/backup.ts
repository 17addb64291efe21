import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildWiki, openWiki } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import { counted } from "../../core/text/format.js";
import { hasWiki, wikiPaths } from "./location.js";
import { maskFor } from "./open.js";
import { type Sources, withoutSources } from "./sources.js";

/**
 * What an earlier backup's wiki holds and this one lacks, in words. Claims of forgotten sources do not count, nor
 * does text that a build wrote, as long as there is a wiki here to build.
 *
 * @param files - The earlier wiki, by path in it.
 * @param isOwn - It is an earlier state of this wiki, so a page that differs was edited.
 */
export function wikiLosses(
  settings: Settings,
  files: ReadonlyMap<string, Buffer>,
  forgotten: Sources,
  isOwn: boolean,
): string[] {
  if (files.size === 0) return [];
  const mask = maskFor(settings);
  const earlier = openWiki({ files: new Map([...files].map(([name, bytes]) => [name, String(bytes)])) });
  withoutSources(earlier, forgotten);
  if (hasWiki(settings)) buildWiki(earlier, []);
  const pages = new Map(earlier.pages().map(({ page, markdown }) => [page, markdown]));
  const lost = [...files.keys()].filter((name) => {
    const isRemoved = name.endsWith(".md") && !pages.has(name) && name !== "SCHEMA.md";
    if (isRemoved || name.startsWith(".backtrail/") || name.endsWith(".DS_Store") || mask(name) !== name)
      return false;
    const path = join(wikiPaths(settings).root, name);
    if (!existsSync(path)) return true;
    if (isOwn || name === "index.md") return false;
    const text = mask(readFileSync(path, "utf8"));
    return !mask(pages.get(name) ?? String(files.get(name)))
      .split("\n")
      .every((line) => text.includes(line.trim()));
  });
  return lost.length > 0 ? [`${counted(lost.length, "wiki page")}, such as ${lost[0]}`] : [];
}
