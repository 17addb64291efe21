import { count, libraryOnly, list, type OptionsOf, text, toggle } from "@backtrail/schema/options";
import { filterOptions, rewordings } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

export const wikiWriteOptions = { dryRun: toggle("Say what would change, and write nothing") };
/** Options of the methods that write the wiki. */
export interface WikiWriteOptions extends TaskOptions, OptionsOf<typeof wikiWriteOptions> {}

export const wikiBuildOptions = { project: filterOptions.project, ...wikiWriteOptions };
/** Options of `Memory.wikiBuild`. */
export interface WikiBuildOptions extends TaskOptions, OptionsOf<typeof wikiBuildOptions> {}

export const wikiPagesOptions = { project: filterOptions.project };
/** Options of `Memory.wikiPages`. */
export interface WikiPagesOptions extends TaskOptions, OptionsOf<typeof wikiPagesOptions> {}

export const wikiPendingOptions = {
  project: filterOptions.project,
  session: text("id", "Only this session, even if it is out of scope or is the caller's own"),
  since: filterOptions.since,
  paths: libraryOnly(
    list("path", "Markdown files or folders, in place of sessions and the configured sources"),
  ),
  limit: count("The most units"),
};
/** Options of `Memory.wikiPending`. */
export interface WikiPendingOptions extends TaskOptions, OptionsOf<typeof wikiPendingOptions> {}

export const wikiReadOptions = {
  page: count("This page of the digest", 1),
  all: toggle("Also what has been ingested"),
};
/** Options of `Memory.wikiRead`. */
export interface WikiReadOptions extends TaskOptions, OptionsOf<typeof wikiReadOptions> {}

export const wikiQueryOptions = {
  also: rewordings,
  project: filterOptions.project,
  limit: count("The most passages", 5),
};
/** Options of `Memory.wikiQuery`. */
export interface WikiQueryOptions extends TaskOptions, OptionsOf<typeof wikiQueryOptions> {}
