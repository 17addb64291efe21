import { resolve } from "node:path";
import type { TimeOptions } from "@backtrail/ranking";
import { BacktrailError } from "@backtrail/schema";
import { normalizeDirectory } from "@backtrail/schema/log";
import type { SessionFilter } from "@backtrail/store";
import type { Settings } from "../settings.js";
import { list, type Time, text, time } from "./check.js";

/** Filters that `search` and `sessions` share. Several values for one filter are OR-ed. */
export interface FilterOptions {
  /** A project's name or id, or an alias from config.json. */
  project?: string | readonly string[];
  /** A launch directory. */
  cwd?: string;
  /** `claude`, `codex`, `copilot`, `gemini`, `opencode`, or a third-party adapter's id. */
  provider?: string | readonly string[];
  /** From this time on, by the time of the message. */
  since?: Time;
  /** Another name for `since`. */
  maxAge?: Time;
  /** Up to this time, exclusive. */
  before?: Time;
  /** The present, for relative times in filters and in the query. Default: the clock. */
  now?: Time;
}

export function clockFor(settings: Settings, options: FilterOptions): TimeOptions {
  const { timeZone } = settings;
  return { timeZone, now: time("now", options.now, { timeZone }) ?? Date.now() };
}

export function checkFilters(
  settings: Settings,
  options: FilterOptions,
): SessionFilter & { since?: number; before?: number } {
  if (options.since !== undefined && options.maxAge !== undefined) {
    throw new BacktrailError("invalid_argument", "maxAge is another name for since. Give only one of them.");
  }
  const clock = clockFor(settings, options);
  const cwd = text("cwd", options.cwd);
  return {
    projects: list("project", options.project)?.flatMap((name) => withAliases(settings, name)),
    directory: cwd === undefined ? undefined : directoryOf(settings, cwd),
    providers: list("provider", options.provider, [...settings.adapters.keys()]),
    since: time("since", options.since, clock) ?? time("maxAge", options.maxAge, clock),
    before: time("before", options.before, clock),
  };
}

function withAliases({ config }: Settings, name: string): string[] {
  const aliases = Object.entries(config.aliases).filter(
    ([alias]) => alias.toLowerCase() === name.toLowerCase(),
  );
  return [name, ...aliases.flatMap(([, projects]) => projects)];
}

/** A path of any system stays as it is, since history may come from another one. */
export function directoryOf({ home }: Settings, path: string): string {
  const expanded = path.replace(/^~(?=$|[/\\])/, () => home);
  return normalizeDirectory(/^(?:[a-z]:[/\\]|[/\\])/i.test(expanded) ? expanded : resolve(expanded));
}
