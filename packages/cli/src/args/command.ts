import type { Memory, TaskOptions } from "@backtrail/memory";
import type { Style } from "../terminal/style.js";

/** A flag. Its option in the library has the same name in camelCase. */
export interface Flag {
  /** What its value stands for in the help. A flag without one is a switch. */
  value?: string;
  /** Given without a value, it is `true`. A value that follows must then look like a path. */
  isValueOptional?: boolean;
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
  /** The exit status, when a check has found a fault. */
  status?: 1;
  /** Its JSON takes one line, as one of a stream. */
  isLine?: boolean;
}

/** What a command may need besides its arguments. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** The operands, one by one. */
  operands: readonly string[];
  /** Prints at once, for a command that goes on running. False once nobody reads. */
  print(reply: Reply): boolean;
}

interface Usage {
  /** Its words, such as `index stats`. */
  name: string;
  /** What follows the name. `query` takes all that is left, even what looks like a flag. */
  operand?: string;
  /** The fewest and the most operands. Default: exactly one, if it has an `operand`. */
  count?: readonly [least: number, most: number];
  summary: string;
  flags: Readonly<Record<string, Flag>>;
  examples: readonly string[];
}

/** A command that calls one method of the memory. */
export interface MemoryCommand extends Usage {
  /** `reads` refreshes first and works with `--demo`. `extends` only refreshes first. */
  effect: "reads" | "extends" | "writes";
  /** Returns nothing when it has printed all there is. */
  run(
    memory: Memory,
    operand: string,
    options: TaskOptions,
    surroundings: Surroundings,
  ): Promise<Reply | undefined>;
}

/** A command that opens the memory itself, or needs none. */
export interface StandaloneCommand extends Usage {
  effect: "standalone";
  run(options: object, surroundings: Surroundings): Promise<Reply | undefined>;
}

export type Command = MemoryCommand | StandaloneCommand;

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
  const extra = { reads: READING_FLAGS, extends: refreshing, writes: {}, standalone: {} }[command.effect];
  return { ...command.flags, ...extra, ...COMMON_FLAGS };
}

export function operandCount({ operand, count }: Command): readonly [least: number, most: number] {
  if (count) return count;
  return operand === undefined ? [0, 0] : [1, operand === "query" ? Infinity : 1];
}

/** An operand that brings its own brackets, such as `<a> <b>`, is shown as it is. */
export function signature(command: Command): string {
  const { name, operand } = command;
  if (operand === undefined) return name;
  if (/^[<[]/.test(operand)) return `${name} ${operand}`;
  return operandCount(command)[0] === 0 ? `${name} [${operand}]` : `${name} <${operand}>`;
}
