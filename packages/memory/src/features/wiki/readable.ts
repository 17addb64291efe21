import type { Wiki } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { withoutExcluded } from "./excluded.js";
import { livesInMemory, writeWiki } from "./open.js";

const firstBuilds = new WeakMap<Settings, Promise<unknown>>();

/** The wiki without what config.json excludes. One in memory is built at its first use. */
export async function wikiToRead(workspace: Workspace): Promise<Wiki> {
  if (!livesInMemory(workspace)) return withoutExcluded(workspace);
  const { settings } = workspace;
  const built = firstBuilds.get(settings) ?? import("./build.js").then(({ build }) => build(workspace, {}));
  firstBuilds.set(settings, built);
  await built.catch((error) => {
    firstBuilds.delete(settings);
    throw error;
  });
  return writeWiki(workspace, (wiki) => wiki);
}
