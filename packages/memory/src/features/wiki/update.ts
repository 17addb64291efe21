import type { Core } from "../../core/core.js";
import type { Workspace } from "../../core/workspace.js";
import { hasWiki } from "./location.js";

/** Takes a struck or replaced decision off the pages now, and not only when the next session ends. */
export async function followCorrection(core: Core): Promise<void> {
  if (!hasWiki(core.workspace.settings)) return;
  await core.write("quick").catch(() => {});
  await updateWiki(core.workspace);
}

/** Brings a wiki up to date, if there is one. It never fails: `backtrail wiki build` says what is in the way. */
export async function updateWiki(workspace: Workspace): Promise<void> {
  if (workspace.isInMemory || !hasWiki(workspace.settings)) return;
  await (await import("./build.js")).build(workspace, {}).catch(() => {});
}
