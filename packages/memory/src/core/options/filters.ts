import { resolve } from "node:path";
import type { TimeOptions } from "@backtrail/ranking";
import { expandHome, normalizeDirectory } from "@backtrail/schema/log";
import { checkValue, list, type OptionsOf, text, time, usageError } from "@backtrail/schema/options";
import type { SessionFilter } from "@backtrail/store";
import type { Settings } from "../settings.js";
import { commaList, listOf, timeOption } from "./values.js";

export const filterOptions = {
  project: list("name", "Only this project, by name, id or alias"),
  cwd: text("dir", "Only sessions started in this folder or below it"),
  provider: list("name", "claude, codex, copilot, gemini, opencode or an adapter's id"),
  since: time("From 2026-03-01, 2h, 7d, 3mo, yesterday, last week, ..."),
  maxAge: time("Another name for since"),
  before: time("Up to this time, exclusive"),
  now: time("The present, for relative times"),
};
/** Filters that `search` and `sessions` share. Several values for one filter are OR-ed. */
export interface FilterOptions extends OptionsOf<typeof filterOptions> {}

export const rewordings = list("words", "The same question in other words, searched together with it");

export const typeFilter = list(
  "type",
  "Only events of this type, such as git_commit, or of a family such as research",
);

export function clockFor(settings: Settings, options: FilterOptions): TimeOptions {
  const { timeZone } = settings;
  return { timeZone, now: timeOption("now", options.now, { timeZone }) ?? Date.now() };
}

export function checkFilters(
  settings: Settings,
  options: FilterOptions,
): SessionFilter & { since?: number; before?: number } {
  if (options.since !== undefined && options.maxAge !== undefined) {
    throw usageError(
      (named) => `${named("maxAge")} is another name for ${named("since")}. Give only one of them.`,
    );
  }
  const clock = clockFor(settings, options);
  const { cwd, provider } = options;
  if (provider !== undefined)
    checkValue("provider", { ...filterOptions.provider, choices: [...settings.adapters.keys()] }, provider);
  return {
    projects: listOf(options.project)?.flatMap((name) => withAliases(settings, name)),
    directory: cwd === undefined ? undefined : directoryOf(settings, cwd),
    providers: commaList("provider", options.provider),
    since: timeOption("since", options.since, clock) ?? timeOption("maxAge", options.maxAge, clock),
    before: timeOption("before", options.before, clock),
  };
}

function withAliases({ config }: Settings, name: string): string[] {
  const aliases = Object.entries(config.aliases).filter(
    ([alias]) => alias.toLowerCase() === name.toLowerCase(),
  );
  return [name, ...aliases.flatMap(([, projects]) => projects)];
}

/** A path of any system stays as it is, since history may come from another one. */
export function directoryOf({ env }: Settings, path: string): string {
  const expanded = expandHome(path, env);
  return normalizeDirectory(/^(?:[a-z]:[/\\]|[/\\])/i.test(expanded) ? expanded : resolve(expanded));
}
