import { list, type OptionsOf, text, time, toggle } from "@backtrail/schema/options";
import { projectOperand } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

const placeOptions = {
  project: text("name", "The project (default: the session's, or else that of the folder)"),
  session: text("id", "The session (default: the calling agent's)"),
  cwd: text("dir", "The folder of the work (default: the session's, or else this one)"),
  playbookId: text("id", "The playbook that the work follows (default: BACKTRAIL_PLAYBOOK_ID)"),
};
/** Says whose work a note belongs to. */
export interface PlaceOptions extends OptionsOf<typeof placeOptions> {}

export const focusOptions = {
  project: projectOperand,
  cwd: text("dir", "A folder of the project (default: this one)"),
  before: time("As things stood before this time"),
  all: toggle("The stand-up across projects: live sessions, commits, pull requests and decisions"),
  since: time("The start of the stand-up's period (default: the last working day before today)"),
};
/** Options of `Memory.focus`. */
export interface FocusOptions extends TaskOptions, OptionsOf<typeof focusOptions> {}

export const wrapupOptions = {
  summary: text("text", "What was done, and why. Without it nothing is recorded"),
  decision: list("text", "A decision, with its reason"),
  unresolved: list("text", "A thread that is still open"),
  insight: text("text", "The one thing that was hard to find out"),
  ...placeOptions,
};
/** Options of `Memory.wrapup`. */
export interface WrapupOptions extends TaskOptions, OptionsOf<typeof wrapupOptions> {}

export const investigateOptions = {
  cause: text("text", "What is wrong"),
  mechanism: text("text", "How that leads to the symptom"),
  disproof: text("text", "What observation would show it to be false"),
  layer: text<string>("name", "Where the cause lies", ["logic", "state", "boundary", "validation", "build"]),
  file: list("path", "A file in question"),
  resolve: text("id", "The investigation that has ended"),
  outcome: text<string>("name", "How it ended", ["confirmed", "refuted", "abandoned"]),
  evidence: text("text", "What showed it"),
  ...placeOptions,
};
/** Options of `Memory.investigate`. */
export interface InvestigateOptions extends TaskOptions, OptionsOf<typeof investigateOptions> {}

export const sessionStartOptions = {
  all: toggle("As if config.json enabled every part"),
  source: text("name", "Why it starts: startup (the default), resume, clear or compact"),
  project: text("name", "As if it started where this project's latest session did"),
  cwd: text("dir", "Where the session starts (default: this folder)"),
  session: text("id", "The session that starts (default: the calling one)"),
  deliver: toggle("For hooks: count it as the day's focus. Without this, it is a preview"),
};
/** Options of `Memory.sessionStart`. */
export interface SessionStartOptions extends TaskOptions, OptionsOf<typeof sessionStartOptions> {}
