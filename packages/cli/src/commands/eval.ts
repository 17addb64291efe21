import type { Command } from "../args/command.js";
import { evalText } from "../text/eval.js";
import { MODE_FLAG } from "./filters.js";

export const evaluate: Command = {
  name: "eval",
  operand: "file",
  summary: "Score labelled queries against your history",
  effect: "reads",
  flags: {
    k: { value: "n,...", type: "numbers", help: "Cut-offs for precision and recall (default 1,5,10,20)" },
    mode: MODE_FLAG,
  },
  examples: ["eval my-queries.jsonl", "eval truth/ --mode keyword"],
  async run(memory, file, options) {
    const value = await memory.eval(file, options);
    return { value, warnings: value.warnings, text: () => evalText(value) };
  },
};
