import type { EndedCommand } from "@backtrail/activity/hints";
import { type OptionsOf, other, text, toggle } from "@backtrail/schema/options";
import { filterOptions } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

const { project, since, before, now } = filterOptions;
const isText = (value: unknown) => typeof value === "string";

export const hintsOptions = {
  cwd: text("dir", "The directory of the session"),
  projectId: text("id", "The id of its project, where the caller has looked it up already"),
  /** What the user has just typed. */
  prompt: other<string>("The prompt", "text", isText),
  /** A command that has just failed. */
  failure: other<EndedCommand>("The failure", "an object with a command and its output", (value) =>
    [Object(value).command, Object(value).output].every(isText),
  ),
};
/** Options of `Memory.hints`. */
export interface HintsOptions extends TaskOptions, OptionsOf<typeof hintsOptions> {}

export const recallOptions = {
  replay: toggle("Play history in order, and show each hint that would have been given"),
  project,
  since,
  before,
  now,
};
/** Options of `Memory.recall`. */
export interface RecallOptions extends TaskOptions, OptionsOf<typeof recallOptions> {}
