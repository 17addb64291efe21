import { counted } from "@backtrail/memory/internal/text";
import type { Command } from "../args/command.js";

export const embed: Command = {
  name: "embed",
  summary: "Embed new history for hybrid search, with the embedder in config.json",
  effect: "extends",
  flags: { reset: { help: "Discard the stored vectors first, as after a change of model" } },
  examples: ["embed", "embed --reset"],
  async run(memory, _, options) {
    const value = await memory.embed(options);
    const { embedded, total, dimensions, model } = value;
    return {
      value,
      text: () =>
        `Embedded ${counted(embedded, "text")}. The store has ${counted(total, "vector")} of ${dimensions} dimensions from ${model}.`,
    };
  },
};
