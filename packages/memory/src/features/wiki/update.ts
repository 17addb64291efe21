import type { Workspace } from "../../core/workspace.js";
import { hasWiki } from "./location.js";

/** Brings a wiki up to date, if there is one. It never fails: `backtrail wiki build` says what is in the way. */
export async function updateWiki(workspace: Workspace): Promise<void> {
  if (workspace.isInMemory || !hasWiki(workspace.settings)) return;
  await (await import("./build.js")).build(workspace, {}).catch(() => {});
}
