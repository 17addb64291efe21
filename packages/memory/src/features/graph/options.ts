import { count, libraryOnly, type Option, type OptionsOf, text, toggle } from "@backtrail/schema/options";
import { filterOptions, projectOperand, rewordings } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

const { project, since, now } = filterOptions;
const format = text("name", "Add a diagram, unless it is text", ["text", "dot", "mermaid"]);
const cwd = text("dir", "What a relative path starts from (default: this folder)");

export const graphOptions = {
  claudeMem: {
    ...text("path", "Read claude-mem's database in place of your history"),
    also: ["true for the usual one", (value) => typeof value === "boolean"],
  } as Option<boolean | string>,
};
/** Options of every method of the causal graph. */
export interface GraphOptions extends TaskOptions, OptionsOf<typeof graphOptions> {}

export const graphQueryOptions = { ...graphOptions, format };
/** Options of those that return a part of the graph. */
export interface GraphQueryOptions extends TaskOptions, OptionsOf<typeof graphQueryOptions> {}

export const graphPlaybookOptions = { project, ...graphQueryOptions };
/** Options of `Memory.graphPlaybook`. */
export interface GraphPlaybookOptions extends TaskOptions, OptionsOf<typeof graphPlaybookOptions> {}

export const graphTimelineOptions = {
  project: projectOperand,
  since,
  now,
  maxSessions: count("The most sessions, of which the newest are kept", 20),
  ...graphQueryOptions,
};
/** Options of `Memory.graphTimeline`. */
export interface GraphTimelineOptions extends TaskOptions, OptionsOf<typeof graphTimelineOptions> {}

export const graphSearchOptions = {
  also: rewordings,
  limit: count("The most observations", 15),
  ...graphTimelineOptions,
  project,
  maxSessions: count("From at most this many sessions", 10),
};
/** Options of `Memory.graphSearch`. */
export interface GraphSearchOptions extends TaskOptions, OptionsOf<typeof graphSearchOptions> {}

const indexOnly = libraryOnly(toggle("Look a path up in history alone: for a server whose clients name it"));
const pathOptions = { project, cwd, indexOnly, ...graphQueryOptions };

export const graphFileOptions = { limit: count("The most observations of each project", 20), ...pathOptions };
/** Options of `Memory.graphFile`. */
export interface GraphFileOptions extends TaskOptions, OptionsOf<typeof graphFileOptions> {}

export const graphNeighborsOptions = { maxResults: count("The most neighbours", 20), ...pathOptions };
/** Options of `Memory.graphNeighbors`. */
export interface GraphNeighborsOptions extends TaskOptions, OptionsOf<typeof graphNeighborsOptions> {}

export const whyOptions = { project, cwd, indexOnly, limit: count("The most entries", 5), format };
/** Options of `Memory.why`. */
export interface WhyOptions extends TaskOptions, OptionsOf<typeof whyOptions> {}
