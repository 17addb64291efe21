import type { Core } from "../core.js";
import type { FilterOptions } from "../options/filters.js";
import type { Stats } from "./schemas.js";

/** Options of `Memory.stats`. Times select turns by their start. */
export type StatsOptions = FilterOptions;

/** One call that read history on behalf of a person or an agent. */
export interface Recall {
  /** `cli`, `mcp`, or the name of your own front end. */
  via: string;
  /** The command or tool, such as `search`. */
  tool: string;
  /** The query, or what was opened. Only its start is kept, with secrets masked. */
  asked?: unknown;
  /** The project or projects that it was limited to. */
  project?: unknown;
  /** How many things it found. */
  found: number;
}

/** Statistics. */
export interface StatsMethods {
  /** Sums up history by project, provider, day and state, and how it has been recalled on this machine. */
  stats(options?: StatsOptions): Promise<Stats>;
  /** Adds a call to the local usage log, which `stats` sums up. The CLI and the MCP server do; it never fails. */
  logRecall(recall: Recall): Promise<void>;
}

export function statsMethods({ workspace, readable }: Core): StatsMethods {
  return {
    stats: async (options = {}) => (await import("./stats.js")).stats(await readable(), options),
    async logRecall(recall) {
      if (!workspace.isInMemory) (await import("./usage-log.js")).appendUse(workspace.settings, recall);
    },
  };
}
