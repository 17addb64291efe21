import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { movePages } from "@backtrail/wiki";
import { counted } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { catchUp } from "./forget.js";
import { knownFolders, saveFolders, wantedPlace, wikiPlaces } from "./location.js";
import { storedWiki, writeWiki } from "./open.js";

/** Before a write, brings the pages to where config.json wants them. Returns a warning for those that stay behind. */
export async function gatherPages(workspace: Workspace): Promise<string[]> {
  const { settings } = workspace;
  const wanted = wantedPlace(settings);
  if (workspace.isInMemory || (!wanted.isShared && knownFolders(settings).size === 0)) return [];
  if (!existsSync(dirname(wanted.root)))
    throw new BacktrailError(
      "not_found",
      `${dirname(wanted.root)} does not exist. ${settings.paths.config} puts the wiki there, under "wiki.folder". Create or mount it, or correct the setting.`,
    );
  return writeWiki(workspace, () => {
    catchUp(settings);
    const folders = knownFolders(settings);
    if (wanted.isShared && !folders.has(wanted.root)) saveFolders(settings, folders.set(wanted.root, null));
    const earlier = wikiPlaces(settings).filter(({ root }) => root !== wanted.root);
    return earlier.flatMap((place) => {
      const left = movePages(storedWiki(settings, place), storedWiki(settings, wanted));
      if (left.length === 0 && folders.delete(place.root)) saveFolders(settings, folders);
      return left.length === 0
        ? []
        : `${place.root} keeps ${counted(left.length, "page")}, such as ${left[0]}, since ${wanted.root} has other text under the same name. Join them, and delete the old copy.`;
    });
  });
}
