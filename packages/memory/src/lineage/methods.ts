import type { Core } from "../core.js";
import type { DiffResult, HandoffResult, TreeResult } from "./schemas.js";

/** Options of `Memory.tree`. */
export interface TreeOptions {
  /** Default: by the ending of `output`, else `text`. Nodes and edges are returned with each. */
  format?: "text" | "json" | "dot" | "mermaid" | "svg" | "png";
  /** A file to write. A PNG always goes to one: by default `tree-<id>.png` in the working directory. */
  output?: string;
  /** Replace `output` even if it is no earlier tree. */
  force?: boolean;
}

/** Options of `Memory.handoff`. */
export interface HandoffOptions {
  /** A file to write the brief to. */
  output?: string;
  /** Replace `output` even if it is no earlier brief. */
  force?: boolean;
}

/** How sessions descend from each other, and how to go on from them. */
export interface LineageMethods {
  /**
   * The origin of a session and all that descends from it: forks, rewinds, compactions and sub-agents.
   *
   * @param session - An id, a unique start of one or a ref. Default: the calling agent's session.
   */
  tree(session?: string, options?: TreeOptions): Promise<TreeResult>;
  /** The start that two sessions share, and what each did after it. */
  diff(a: string, b: string): Promise<DiffResult>;
  /**
   * A brief from which any agent can go on with the work.
   *
   * @param sessions - Default: the calling agent's session.
   */
  handoff(sessions?: string | readonly string[], options?: HandoffOptions): Promise<HandoffResult>;
}

export function lineageMethods({ readable }: Core): LineageMethods {
  return {
    tree: async (session, options = {}) =>
      (await import("./tree.js")).tree(await readable(), session, options),
    diff: async (a, b) => (await import("./diff.js")).diff(await readable(), a, b),
    handoff: async (sessions = [], options = {}) =>
      (await import("./handoff.js")).handoff(await readable(), [sessions].flat(), options),
  };
}
