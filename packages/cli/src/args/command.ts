import type { Display, Operand, OperationName } from "@backtrail/memory/operations";
import { type Option, toggle } from "@backtrail/schema/options";

/** What a command prints. */
export interface Printed {
  /** Printed as it is with `--json`. */
  value: unknown;
  text(display: Display): string;
  warnings?: readonly string[];
  /** A check has found a fault, so the command exits with 1. */
  hasFailed?: boolean;
  /** Its JSON takes one line, as one of a stream. */
  isLine?: boolean;
}

/** A command line, parsed. Options go by the library's names. */
export interface Arguments {
  operands: unknown[];
  options: Record<string, unknown>;
}

/** What a command may need besides its arguments. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** Prints at once, for a command that goes on running. False once nobody reads. */
  print(printed: Printed): boolean;
}

interface Usage {
  /** Its words, such as `index stats`. */
  name: string;
  summary: string;
  examples: readonly string[];
  operands?: readonly Operand[];
  options?: Readonly<Record<string, Option>>;
}

/** A command that performs an operation of the memory. */
export interface MemoryCommand extends Usage {
  operation: OperationName;
  /** Adds what only a terminal has, such as standard input or an answer to a question. */
  prepare?(given: Arguments): Arguments | Promise<Arguments>;
}

/** A command that opens the memory itself, or needs none. */
export interface StandaloneCommand extends Usage {
  /** Returns nothing when it has printed all there is. */
  run(given: Arguments, surroundings: Surroundings): Promise<Printed | undefined>;
}

export type Command = MemoryCommand | StandaloneCommand;

const COMMON_OPTIONS = { json: toggle("Print the result as JSON"), help: toggle("Show this help") };

export const READING_OPTIONS = {
  noRefresh: toggle("Answer from the index as it stands"),
  demo: toggle("Use a bundled history in place of yours"),
};

/** `dryRun` as `dry-run`. */
export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** A command's options by their flags, which go without the dashes here. */
export function flagsOf({ options }: Pick<Command, "options">): Record<string, Option & { name: string }> {
  const all = Object.entries({ ...options, ...COMMON_OPTIONS });
  return Object.fromEntries(all.map(([name, option]) => [kebabCase(name), { ...option, name }]));
}

/** Whether a flag may stand without a value, and then means `true`. A value that follows it must look like a path. */
export function isValueOptional({ also }: Option): boolean {
  return also?.[1](true) ?? false;
}

export function signature({ name, operands = [] }: Command): string {
  const shown = operands.map(({ name, shown = name, kind, isOptional }) => {
    const word = kind === "list" ? `${shown}...` : shown;
    return isOptional ? `[${word}]` : `<${word}>`;
  });
  return [name, ...shown].join(" ");
}
