import type { TaskOptions } from "./options/task.js";
import type { RefreshResult } from "./refresh-schemas.js";
import type { Depth, Workspace } from "./workspace.js";

/** What each feature builds its methods on. */
export interface Core {
  workspace: Workspace;
  /** The workspace, once there is an index to read. */
  readable(): Promise<Workspace>;
  /**
   * Refreshes, in turn with this memory's other writes.
   *
   * @param isUnwatched - Nobody will see the warnings, so one that is given only once is kept for later.
   */
  write(depth: Depth, options?: TaskOptions, isUnwatched?: boolean): Promise<RefreshResult>;
  /** Runs a task in turn with this memory's other writes, which share a connection. It must not call `write`. */
  inTurn<Result>(task: () => Promise<Result>): Promise<Result>;
}
