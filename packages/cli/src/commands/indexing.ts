import { size } from "@backtrail/memory/internal/text";
import type { Command } from "../args/command.js";
import { statsText } from "../text/stats.js";

export const index: Command = {
  name: "index",
  summary: "Archive and index what is new (reading commands do this too)",
  effect: "writes",
  flags: {},
  examples: ["index", "index stats", "index rebuild"],
  async run(memory, _, options) {
    const value = await memory.index(options);
    const { bytes, warnings } = value.refresh;
    const news = bytes > 0 ? `Took in ${size(bytes)}.` : "No new transcript text.";
    return { value, warnings, text: () => `${news}\n${statsText(value)}` };
  },
};

export const indexStats: Command = {
  name: "index stats",
  summary: "Show what is indexed, and what was left out",
  effect: "reads",
  flags: {},
  examples: ["index stats --json"],
  async run(memory) {
    const value = await memory.indexStats();
    return { value, text: () => statsText(value) };
  },
};

export const indexRebuild: Command = {
  name: "index rebuild",
  summary: "Build the index anew from the archive, then the clients' files",
  effect: "writes",
  flags: {},
  examples: ["index rebuild"],
  async run(memory, _, options) {
    const value = await memory.indexRebuild(options);
    return { value, warnings: value.warnings, text: () => `Rebuilt the index.\n${statsText(value.stats)}` };
  },
};
