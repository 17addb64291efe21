import { dirname, join } from "node:path";
import type { ProjectionPlace } from "@backtrail/store/projections";
import type { Workspace } from "./workspace.js";

/** A projection in `index/`, which `forget` cleans or deletes. With no index there is no reason to make a data folder. */
export function besideIndex(workspace: Workspace, name: "activity" | "graph"): ProjectionPlace {
  const isStored = !workspace.isInMemory && workspace.index() !== null;
  return {
    path: isStored ? join(dirname(workspace.settings.paths.index), `${name}.db`) : null,
    owner: workspace,
  };
}

/** The lock that covers the activity store and the graph. */
export function activityLock({ settings }: Workspace): string {
  return join(settings.paths.state, "activity.lock");
}
