import type { Command } from "../args/command.js";

export const sessionStart: Command = {
  name: "session-start",
  summary: "Preview what an agent is told when a session starts",
  effect: "reads",
  flags: {
    all: { help: "As if config.json enabled every part" },
    source: { value: "name", help: "startup (default), resume, clear or compact" },
    cwd: { value: "dir", help: "Where the session starts (default: this folder)" },
    session: { value: "id", help: "The session that starts" },
    deliver: { help: "For hooks: count it as the day's focus" },
  },
  examples: ["session-start --all", "session-start --all --source compact"],
  async run(memory, _, options: object) {
    const value = await memory.sessionStart(options);
    return { value, text: () => value.text || `An agent would be told nothing. ${value.reason}` };
  },
};

export const upkeep: Command = {
  name: "upkeep",
  summary: "Refresh, and update the graphs and the wiki (hooks run this)",
  effect: "writes",
  flags: {},
  examples: ["upkeep"],
  async run(memory, _, options) {
    const value = await memory.upkeep(options);
    return {
      value,
      warnings: value.warnings,
      text: () => (value.status === "busy" ? "Another process is at it." : "Up to date."),
    };
  },
};
