import { FAMILIES, type Operation, type OperationName, offeredOptions } from "@backtrail/memory/operations";
import { type Command, kebabCase, type MemoryCommand, READING_OPTIONS } from "../args/command.js";
import { INPUTS } from "./inputs.js";
import { install, uninstall } from "./install.js";
import { completionOf, explore, hook, mcp } from "./standalone.js";

const STANDALONE: Readonly<Partial<Record<string, Command[]>>> = {
  Find: [explore],
  "Connect agents": [install, uninstall, mcp],
  "Add to history": [hook],
  "Look after it": [completionOf(() => COMMANDS)],
};

function commandsOf([operation, declared]: [string, Operation]): MemoryCommand[] {
  const { summary, examples = [], operands, effect } = declared;
  if (summary === undefined) return [];
  const reading = {
    reads: READING_OPTIONS,
    extends: { noRefresh: READING_OPTIONS.noRefresh },
    peeks: {},
    writes: {},
  };
  return [
    {
      name: kebabCase(operation).replace(/^(graph|import|index|wiki)-/, "$1 "),
      operation: operation as OperationName,
      summary,
      examples,
      operands,
      options: { ...Object.fromEntries(offeredOptions(declared)), ...reading[effect] },
      ...INPUTS[operation as OperationName],
    },
  ];
}

/** Every command, under the headings of the help. */
export const GROUPS: Readonly<Record<string, readonly Command[]>> = Object.fromEntries(
  Object.entries(FAMILIES).map(([title, family]) => [
    title,
    [...Object.entries(family).flatMap(commandsOf), ...(STANDALONE[title] ?? [])],
  ]),
);

export const COMMANDS: readonly Command[] = Object.values(GROUPS).flat();

/** The build makes a smaller bundle for these commands, so that they start sooner. */
export const QUICK_COMMANDS = (GROUPS.Find ?? []).flatMap((command) =>
  "operation" in command ? command.name : [],
);
