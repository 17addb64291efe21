import { type CitedHistory, lostPages } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import { counted } from "../../core/text/format.js";
import { wikiPaths } from "./location.js";
import { maskFor } from "./open.js";

/** What an earlier backup's wiki holds and this one lacks, in words. */
export function wikiLosses(
  settings: Settings,
  files: ReadonlyMap<string, Buffer>,
  forgotten: CitedHistory,
  isOwn: boolean,
): string[] {
  const current = { root: wikiPaths(settings).root, redact: maskFor(settings) };
  const lost = files.size > 0 ? lostPages(current, files, forgotten, isOwn) : [];
  return lost.length > 0 ? [`${counted(lost.length, "wiki page")}, such as ${lost[0]}`] : [];
}
