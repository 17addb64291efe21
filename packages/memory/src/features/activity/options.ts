import { count, list, type Option, type OptionsOf, text, toggle } from "@backtrail/schema/options";
import { filterOptions, projectOperand } from "../../core/options/filters.js";
import { type TaskOptions, taskOptions } from "../../core/options/task.js";

const { project, since, before, now } = filterOptions;

export const fixOptions = {
  also: list("text", "Another form of the error, or a part of it"),
  project,
  since,
  before,
  now,
  limit: count("The most failures (default: 3, or 10 with no error)"),
};
/** Options of `Memory.fix`. */
export interface FixOptions extends TaskOptions, OptionsOf<typeof fixOptions> {}

export const relatedOptions = {
  project: projectOperand,
  cwd: text("dir", "With no project named, that of this folder (default: the current one)"),
  limit: count("The most entries of each list", 8),
};
/** Options of `Memory.related`. */
export interface RelatedOptions extends TaskOptions, OptionsOf<typeof relatedOptions> {}

export const maneuversOptions = {
  /** A string selects signals by name. An `AbortSignal` stops the task, as it does elsewhere. */
  signal: {
    ...text("name", "Only this signal or routine, such as deploy or test, with its last commands"),
    also: taskOptions.signal.also,
  } as Option<string | AbortSignal>,
  ...relatedOptions,
};
/** Options of `Memory.maneuvers`. */
export interface ManeuversOptions extends Omit<TaskOptions, "signal">, OptionsOf<typeof maneuversOptions> {}

export const cooccurrenceOptions = {
  dot: toggle("Print the graph in Graphviz's language"),
  top: count("The most edges of each printed table", 25),
};
/** Options of `Memory.cooccurrence`. `dot` and `top` shape only its text. */
export interface CooccurrenceOptions extends TaskOptions, OptionsOf<typeof cooccurrenceOptions> {}
