import type { SessionsOptions, TaskOptions } from "@backtrail/memory";
import type { Command } from "../args/command.js";
import { sessionsText } from "../text/sessions.js";
import { FILTER_FLAGS, hasFilter, MARK_FLAGS } from "./filters.js";

const DEFAULT_LIMIT = 20;

export const sessions: Command = {
  name: "sessions",
  summary: "List sessions, newest first",
  effect: "reads",
  flags: {
    ...FILTER_FLAGS,
    ...MARK_FLAGS,
    current: { help: "Only the newest session of --cwd, or of this folder" },
    limit: { value: "n", type: "number", help: `The most sessions (default ${DEFAULT_LIMIT})` },
  },
  examples: ["sessions --project shop-api --since 7d", "sessions --current --json"],
  async run(memory, _, options: SessionsOptions & TaskOptions) {
    const value = await memory.sessions(options);
    const found = [value ?? []].flat();
    const asked = {
      isCurrent: Boolean(options.current),
      isFiltered: hasFilter(options, { ...FILTER_FLAGS, ...MARK_FLAGS }),
      isAtLimit: !options.current && found.length === (options.limit ?? DEFAULT_LIMIT),
    };
    return { value, text: (display) => sessionsText(found, display, asked) };
  },
};
