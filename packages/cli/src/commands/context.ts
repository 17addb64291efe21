import type { ContextOptions, TaskOptions } from "@backtrail/memory";
import type { Command } from "../args/command.js";
import { contextText } from "../text/context.js";

export const context: Command = {
  name: "context",
  operand: "session or ref",
  summary: "Open a session, a sub-agent or one turn",
  effect: "reads",
  flags: {
    turn: { value: "n", type: "number", help: "This turn in full, counted from 0" },
    agent: { value: "id", help: "This sub-agent" },
    full: { help: "Cut no text" },
  },
  examples: ["context f30b7a7f", "context f30b7a7f --turn 2", "context backtrail://f30b7a7f/turn/2/thinking"],
  async run(memory, target, options: ContextOptions & TaskOptions) {
    const value = await memory.context(target, options);
    return { value, text: (display) => contextText(value, display, options.full ?? false) };
  },
};
