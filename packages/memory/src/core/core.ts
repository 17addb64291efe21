import type { TaskOptions } from "./options/task.js";
import type { RefreshResult } from "./refresh-schemas.js";
import type { Depth, Workspace } from "./workspace.js";

/** A `program`, such as a server that refreshes in the background, may show a warning to no one. */
export type Audience = "person" | "program";

/** What each feature builds its methods on. */
export interface Core {
  workspace: Workspace;
  /** The workspace, once there is an index to read. */
  readable(): Promise<Workspace>;
  /**
   * Refreshes, in turn with this memory's other writes.
   *
   * @param audience - Who gets the warnings. Without one, a warning that is given only once is kept for later.
   */
  write(depth: Depth, options?: TaskOptions, audience?: Audience): Promise<RefreshResult>;
  /**
   * Refreshes quickly, like `write`. Where another thread looks for new history, this one runs `meanwhile` before it
   * asks what that has found.
   */
  refreshBeside(
    meanwhile: () => Promise<void>,
    options: TaskOptions,
    audience?: Audience,
  ): Promise<RefreshResult>;
  /** Runs a task in turn with this memory's other writes, which share a connection. It must not call `write`. */
  inTurn<Result>(task: () => Promise<Result>): Promise<Result>;
}
