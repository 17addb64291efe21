import { BacktrailError } from "@backtrail/memory";
import type { Command } from "../args/command.js";

/** @param commands - All of them, this one included. */
export function completionOf(commands: () => readonly Command[]): Command {
  return {
    name: "completion",
    operand: "shell",
    summary: "Print the completion script for bash, zsh or fish",
    effect: "standalone",
    flags: {},
    examples: ["completion bash >> ~/.bashrc", "completion fish > ~/.config/fish/completions/backtrail.fish"],
    async run(_, { operands: [shell] }) {
      if (shell !== "bash" && shell !== "zsh" && shell !== "fish") {
        throw new BacktrailError("invalid_argument", `The shell must be bash, zsh or fish, not "${shell}".`);
      }
      const { choicesOf, COMPLETION_SCRIPTS } = await import("../args/completion.js");
      const script = COMPLETION_SCRIPTS[shell](choicesOf(commands()));
      return { value: { shell, script }, text: () => script };
    },
  };
}
