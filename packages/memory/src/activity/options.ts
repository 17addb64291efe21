import { text, wholeNumber } from "../options/check.js";
import type { FilterOptions } from "../options/filters.js";
import type { TaskOptions } from "../refresh/options.js";

const DEFAULT_NEIGHBORS = 8;

/** Options of `Memory.related`. */
export interface RelatedOptions extends TaskOptions {
  /** With no project named, the directory whose project is meant. Default: the process's own. */
  cwd?: string;
  /** The most entries of each list. Default: 8. */
  limit?: number;
}

/** Options of `Memory.maneuvers`. */
export interface ManeuversOptions extends Omit<RelatedOptions, "signal"> {
  /**
   * Only the signals whose names hold this, or are held by it; with no project named, those of all projects. An
   * `AbortSignal` stops the task, as it does elsewhere.
   */
  signal?: string | AbortSignal;
}

/** Options of `Memory.fix`. */
export interface FixOptions extends TaskOptions, Pick<FilterOptions, "project" | "since" | "before" | "now"> {
  /** The most failures. Default: 3. */
  limit?: number;
}

export function checkLens(
  project: string | undefined,
  options: Omit<RelatedOptions, "signal">,
): { limit: number } {
  text("project", project);
  text("cwd", options.cwd);
  return { limit: wholeNumber("limit", options.limit, 1) ?? DEFAULT_NEIGHBORS };
}
