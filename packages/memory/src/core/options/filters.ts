import type { TimeOptions } from "@backtrail/ranking";
import { NO_PROVIDER } from "@backtrail/schema";
import { checkValue, list, type OptionsOf, text, time, usageError } from "@backtrail/schema/options";
import type { SessionFilter } from "@backtrail/store";
import type { Settings } from "../settings.js";
import { directoryOf, filePatternsOf, machinesNamed } from "./places.js";
import { commaList, listOf, timeOption } from "./values.js";

/** Whether some things take part. */
export const inclusion = (help: string) => ({
  ...text("which", help, ["include", "exclude", "only"]),
  default: "include" as const,
});

/** True for only those things, false for all else, and undefined for both. */
export function isOnly(choice: "include" | "exclude" | "only" | undefined): boolean | undefined {
  return choice === undefined || choice === "include" ? undefined : choice === "only";
}

export const filterOptions = {
  project: list("name", "Only this project, by name, id or alias"),
  excludeProject: list("name", "Not this project"),
  cwd: text("dir", "Only sessions started in this folder or below it"),
  provider: list("name", "Only this client, such as claude or codex, or none"),
  file: list("path", "Only sessions that read or changed this file, or one in this folder"),
  model: list("name", "Only sessions that used a model with this in its name"),
  machine: list("name", "Only history from the machine with this host name"),
  automated: inclusion("Sessions that a program ran"),
  since: time("From 2026-03-01, 2h, 7d, 3mo, yesterday, last week, ..."),
  maxAge: time("Another name for since"),
  before: time("Up to this time, exclusive"),
  now: time("The present, for relative times"),
};
/** Filters that `search` and `sessions` share. Several values for one filter are OR-ed. */
export interface FilterOptions extends OptionsOf<typeof filterOptions> {}

export const rewordings = list("words", "The same question in other words, searched together with it");

/** For a command whose operand is a project, so that `--project` works there as it does everywhere else. */
export const projectOperand = text("name", "The project, in place of the argument");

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
    checkValue(
      "provider",
      { ...filterOptions.provider, choices: [...settings.adapters.keys(), NO_PROVIDER] },
      provider,
    );
  const machines = commaList("machine", options.machine);
  return {
    excludeProjects: listOf(options.excludeProject)?.flatMap((name) => withAliases(settings, name)),
    files: listOf(options.file)?.flatMap((path) =>
      filePatternsOf(settings, path, directoryOf(settings, cwd ?? ".")),
    ),
    models: commaList("model", options.model),
    machines: machines && machinesNamed(settings, machines),
    automated: isOnly(options.automated),
    ...projectFilter(settings, options),
    directory: cwd === undefined ? undefined : directoryOf(settings, cwd),
    providers: commaList("provider", options.provider),
    since: timeOption("since", options.since, clock) ?? timeOption("maxAge", options.maxAge, clock),
    before: timeOption("before", options.before, clock),
  };
}

/** The filter for a command whose only one is `project`. */
export function projectFilter(
  settings: Settings,
  { project }: Pick<FilterOptions, "project">,
): SessionFilter {
  return { projects: listOf(project)?.flatMap((name) => withAliases(settings, name)) };
}

function withAliases({ config }: Settings, name: string): string[] {
  const aliases = Object.entries(config.aliases).filter(
    ([alias]) => alias.toLowerCase() === name.toLowerCase(),
  );
  return [name, ...aliases.flatMap(([, projects]) => projects)];
}
