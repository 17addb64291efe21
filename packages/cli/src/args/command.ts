import type { Memory, TaskOptions } from "@backtrail/memory";
import type { Style } from "../terminal/style.js";

/** A flag. Its option in the library has the same name in camelCase. */
export interface Flag {
  /** What its value stands for in the help. A flag without one is a switch. */
  value?: string;
  type?: "number" | "list" | "numbers";
  help: string;
}

/** What a command's text needs besides its result. */
export interface Display {
  style: Style;
  /** The terminal's width. Elsewhere it is infinite, and no line is wrapped. */
  columns: number;
  /** What a suggested command starts with. */
  program: string;
  /** Suggested commands then need `--demo` too. */
  isDemo: boolean;
}

export interface Reply {
  /** Printed as it is with `--json`. */
  value: unknown;
  text(display: Display): string;
  warnings?: readonly string[];
}

export interface Command {
  /** Its words, such as `index stats`. */
  name: string;
  /** What follows the name. `query` takes all that is left. */
  operand?: "query" | "session or ref" | "file";
  summary: string;
  flags: Readonly<Record<string, Flag>>;
  examples: readonly string[];
  /** `reads` refreshes first and works with `--demo`. `extends` only refreshes first. */
  effect: "reads" | "extends" | "writes";
  run(memory: Memory, operand: string, options: TaskOptions): Promise<Reply>;
}

export const COMMON_FLAGS: Readonly<Record<string, Flag>> = {
  json: { help: "Print the result as JSON" },
  help: { help: "Show this help" },
};

export const READING_FLAGS: Readonly<Record<string, Flag>> = {
  "no-refresh": { help: "Answer from the index as it stands" },
  demo: { help: "Use a bundled history in place of yours" },
};

export function optionName(flag: string): string {
  return flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

export function flagsOf(command: Command): Record<string, Flag> {
  const { demo, ...refreshing } = READING_FLAGS;
  const extra = { reads: READING_FLAGS, extends: refreshing, writes: {} }[command.effect];
  return { ...command.flags, ...extra, ...COMMON_FLAGS };
}
