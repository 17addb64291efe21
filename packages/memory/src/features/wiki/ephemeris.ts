import { RECALL_START } from "@backtrail/schema";
import { adoptPages, readEphemeris, saveWikiSettings } from "@backtrail/wiki";
import type { EphemerisImport } from "@backtrail/wiki/results";
import type { Workspace } from "../../core/workspace.js";
import { checkWritable } from "../../core/writable.js";
import { writeAndIndex } from "./index-pages.js";
import { gatherPages } from "./move.js";
import { rootOf } from "./open.js";
import type { WikiWriteOptions } from "./options.js";

export async function importEphemeris(
  workspace: Workspace,
  path: string | undefined,
  { dryRun = false }: WikiWriteOptions,
): Promise<EphemerisImport> {
  checkWritable(workspace);
  const {
    from,
    pages,
    cursors,
    instructions,
    settings: added,
    warnings,
  } = readEphemeris(workspace.settings, path);
  if (!dryRun) warnings.push(...(await gatherPages(workspace)));
  const changes = await writeAndIndex(workspace, (wiki) =>
    adoptPages(wiki, pages, { cursors, instructions, dryRun }),
  );
  const settings = Object.keys(added);
  if (!dryRun && settings.length > 0) saveWikiSettings(workspace.settings, added);
  const root = rootOf(workspace);
  return { marker: RECALL_START, root, dryRun, from, ...changes, settings, cursors: cursors.size, warnings };
}
