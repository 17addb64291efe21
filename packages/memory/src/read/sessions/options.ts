import { count, list, type OptionsOf, toggle } from "@backtrail/schema/options";
import { STATES } from "@backtrail/store";
import { filterOptions } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

const markFilters = {
  tag: list("name", "Only sessions with this tag"),
  state: list("state", "Only sessions in this state", STATES),
};
/** Filters on what the user and time have made of a session. Several values for one filter are OR-ed. */
export interface MarkFilters extends OptionsOf<typeof markFilters> {}

export const sessionFilters = { ...filterOptions, ...markFilters };

export const sessionsOptions = {
  ...sessionFilters,
  current: toggle("Only the newest session that was started in this very folder, or in the one given"),
  foldAutomated: toggle("Do not count automated sessions towards the limit. The text always does this"),
  limit: count("The most sessions", 20),
};
/** Options of `Memory.sessions`. */
export interface SessionsOptions extends TaskOptions, OptionsOf<typeof sessionsOptions> {}

export const tagOptions = { remove: toggle("Take them off instead") };
/** Options of `Memory.tag`. */
export interface TagOptions extends TaskOptions, OptionsOf<typeof tagOptions> {}

export const archiveOptions = { undo: toggle("Take the mark off") };
/** Options of `Memory.archive`. */
export interface ArchiveOptions extends TaskOptions, OptionsOf<typeof archiveOptions> {}
