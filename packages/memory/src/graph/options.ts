import type { Time } from "../options/check.js";
import type { TaskOptions } from "../refresh/options.js";

/** Options of every method of the causal graph. */
export interface GraphOptions extends TaskOptions {
  /** Read a claude-mem database in place of Backtrail's history: its path, or `true` for the usual one. */
  claudeMem?: boolean | string;
}

/** Options of those that return a part of the graph. */
export interface GraphQueryOptions extends GraphOptions {
  /** With `dot` or `mermaid`, the result also has a `diagram`. Default: `text`, which adds nothing. */
  format?: "text" | "dot" | "mermaid";
}

/** Options of `Memory.graphTimeline`. */
export interface GraphTimelineOptions extends GraphQueryOptions {
  /** From this time on. Default: all time. */
  since?: Time;
  /** The present, for relative times. Default: the clock. */
  now?: Time;
  /** The most sessions, of which the newest are kept. Default: 10 for a search, and 20 for a timeline. */
  maxSessions?: number;
}

/** Options of `Memory.graphSearch`. */
export interface GraphSearchOptions extends GraphTimelineOptions {
  /** A project's name or id, or an alias from config.json. Default: every project. */
  project?: string | readonly string[];
  /** The most observations. Default: 15. */
  limit?: number;
}

/** Options of `Memory.graphFile`. */
export interface GraphFileOptions extends GraphQueryOptions {
  /** A project's name or id, or an alias from config.json. Default: every project. */
  project?: string | readonly string[];
  /** What a relative path starts from. Default: the process's own directory. */
  cwd?: string;
  /** Look the path up in history alone, and never on disk: for a server whose clients name it. */
  indexOnly?: boolean;
  /** The most observations of each project, of which the newest are kept. Default: 20. */
  limit?: number;
}

/** Options of `Memory.graphNeighbors`. */
export interface GraphNeighborsOptions extends Omit<GraphFileOptions, "limit"> {
  /** The most neighbours. Default: 20. */
  maxResults?: number;
}

/** Options of `Memory.why`. */
export interface WhyOptions extends Omit<GraphFileOptions, "claudeMem" | "indexOnly" | "limit"> {
  /** The most entries. Default: 5. */
  limit?: number;
}

/** Options of `Memory.importClaudeMem`. */
export interface ImportClaudeMemOptions extends TaskOptions {
  /** Count what would be added, and add nothing. */
  dryRun?: boolean;
}
