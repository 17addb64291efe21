import { count, type OptionsOf, other, text, toggle } from "@backtrail/schema/options";
import { filterOptions } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

const { project, since, now } = filterOptions;

export const logOptions = {
  type: text("type", "Such as decision, rule or custom_deploy (default: custom_note)"),
  summary: text("text", "What happened, in one line"),
  rationale: text("text", "Why, for a decision or a rule"),
  replaces: text("id", "The decision or rule that this one replaces"),
  strike: text("id", "Withdraw this decision or rule, with its repeats"),
  project: text("name", "The project (default: that of the folder)"),
  cwd: text("dir", "Where it happened (default: this folder, unless another project is named)"),
  session: text("id", "The session (default: that of the agent that runs this)"),
  playbookId: text("id", "The playbook being followed (default: BACKTRAIL_PLAYBOOK_ID)"),
  lines: other<string | AsyncIterable<Uint8Array | string>>(
    "JSON lines, an event each. Those of a stream are appended as they arrive",
    "text or a stream",
    (value) => typeof value === "string" || Symbol.asyncIterator in Object(value),
  ),
};
/** Options of `Memory.log`. With `lines`, the others fill in what a line lacks. */
export interface LogOptions extends TaskOptions, OptionsOf<typeof logOptions> {}

export const importOptions = { project, dryRun: toggle("Count what would be added, and add nothing") };
/** Options of every import. */
export interface ImportOptions extends TaskOptions, OptionsOf<typeof importOptions> {}

export const importGitOptions = {
  since,
  now,
  all: toggle("Every repository that a session ran in, also when this folder is in one"),
  limit: count("The most commits of each repository", 500),
  ...importOptions,
};
/** Options of `Memory.importGit`. */
export interface ImportGitOptions extends TaskOptions, OptionsOf<typeof importGitOptions> {}
