import { programCalls } from "./calls.js";
import { type SimpleCommand, simpleCommands } from "./script.js";

/** A program call of a script that can be run again by itself. */
export interface StandaloneCall {
  /** As it was typed, with the variables that it was given, and without pipes and redirections. */
  command: string;
  /** As {@link programCalls} gives it. */
  call: string;
  /** Where the `cd`s before it lead. Empty without any. */
  directory: string;
}

const SETS_UP = /^(?:export|source|\.)$/;
/** After these, a failure still shows in the output. */
const SHOWS_END = /^(?:tail|head|tee|cat)$/;
/** A variable, or a temporary file. */
const NEEDS_MORE = /[$`\n]|[ =]\/tmp\//;

/**
 * The calls of a script that need nothing else of it, and whose failure would have shown.
 *
 * @example
 * standaloneCalls("cd api; CI=1 npm test 2>&1 | tail"); // holds { command: "CI=1 npm test", directory: "api" }
 */
export function standaloneCalls(script: string): StandaloneCall[] {
  const commands = simpleCommands(script);
  const setup: string[] = [];
  return commands.flatMap(({ program, written, variables, separator, directory }, at) => {
    const typed = written.join(" ").replace(/^(?:timeout \S+|nohup) /, "");
    if (SETS_UP.test(program)) setup.push(typed);
    const isFiltered = separator === "|" && !SHOWS_END.test(commands[at + 1]?.program ?? "");
    const isFed = commands[at - 1]?.separator.startsWith("|");
    if (directory === null || isFiltered || isFed || mayFailUnseen(commands, at)) return [];
    const own = [...variables, typed].join(" ");
    const [call] = programCalls(typed);
    if (!call || NEEDS_MORE.test(own.replace(/'[^'\n]*'/g, ""))) return [];
    return { command: [...setup, own].join(" && "), call, directory };
  });
}

/** The calls of a script that may have failed although it succeeded, and the others. Each is as it was typed. */
export function callsByCertainty(script: string): { unsure: string[]; sure: string[] } {
  const commands = simpleCommands(script);
  const those = (isUnsure: boolean) =>
    commands.flatMap(({ written }, at) =>
      mayFailUnseen(commands, at) === isUnsure ? written.join(" ") : [],
    );
  return { unsure: those(true), sure: those(false) };
}

function mayFailUnseen(commands: readonly SimpleCommand[], at: number): boolean {
  const { program, separator, outputs } = commands[at] as SimpleCommand;
  const isSilenced = outputs.length > 0 && at + 1 < commands.length && /^[;\n]/.test(separator);
  return isSilenced || separator.startsWith("||") || /^(?:if|while|until|!)$/.test(program);
}
