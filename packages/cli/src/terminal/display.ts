import { type Display, shellWord } from "@backtrail/memory/operations";
import { kebabCase } from "../args/command.js";
import type { Style } from "./style.js";

/**
 * @param program - What a suggested command starts with.
 * @param isDemo - Suggested commands then need `--demo` too.
 */
export function displayOf(style: Style, columns: number, program = "backtrail", isDemo = false): Display {
  return {
    style,
    columns,
    option: (name) => `--${kebabCase(name)}`,
    command(words) {
      const end = words.includes("--") ? words.indexOf("--") : words.length;
      return [program, ...(isDemo ? words.toSpliced(end, 0, "--demo") : words).map(shellWord)].join(" ");
    },
  };
}
