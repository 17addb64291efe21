import { existsSync } from "node:fs";
import { join } from "node:path";
import { type CitedHistory, listedPages, lostPages } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import { RECORD, wikiPaths } from "./location.js";
import { maskFor } from "./open.js";

/** The pages of an earlier backup's wiki with text that this one lacks. */
export function lostWikiPages(
  settings: Settings,
  files: ReadonlyMap<string, Buffer>,
  forgotten: CitedHistory,
  isOwn: boolean,
): string[] {
  const current = {
    root: wikiPaths(settings).root,
    elsewhere: wikiFilesElsewhere(settings),
    redact: maskFor(settings),
  };
  return files.size > 0 ? lostPages(current, files, forgotten, isOwn) : [];
}

/** The wiki's own files in a folder that the user chose, by their names in a backup. Other notes there are not ours to copy. */
export function wikiFilesElsewhere(settings: Settings): Map<string, string> {
  const { root, isShared } = wikiPaths(settings);
  if (!isShared) return new Map();
  const files = [...listedPages(root), RECORD].map((name) => [name, join(root, name)] as const);
  const instructions = ["SCHEMA.md", join(root, ".backtrail", "SCHEMA.md")] as const;
  return new Map([...files, instructions].filter(([, path]) => existsSync(path)));
}
