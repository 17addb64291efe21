import type { SessionsOptions } from "@backtrail/memory";
import type { Command } from "../args/command.js";
import { sessionsText } from "../text/sessions.js";
import { FILTER_FLAGS } from "./filters.js";

export const sessions: Command = {
  name: "sessions",
  summary: "List sessions, newest first",
  effect: "reads",
  flags: {
    ...FILTER_FLAGS,
    current: { help: "Only the newest session of --cwd, or of this folder" },
    limit: { value: "n", type: "number", help: "The most sessions (default 20)" },
  },
  examples: ["sessions --project shop-api --since 7d", "sessions --current --json"],
  async run(memory, _, options) {
    const value = await memory.sessions(options as SessionsOptions);
    return { value, text: (display) => sessionsText([value ?? []].flat(), display) };
  },
};
