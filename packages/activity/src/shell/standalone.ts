import { programCalls } from "./calls.js";
import { simpleCommands } from "./script.js";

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
const EXPANDS = /[$`\n]/;

/**
 * The calls of a script that need nothing else of it, and whose failure would have shown.
 *
 * @example
 * standaloneCalls("cd api; CI=1 npm test 2>&1 | tail"); // holds { command: "CI=1 npm test", directory: "api" }
 */
export function standaloneCalls(script: string): StandaloneCall[] {
  const commands = simpleCommands(script);
  const setup: string[] = [];
  return commands.flatMap(({ program, written, variables, separator, outputs, directory }, at) => {
    const typed = written.join(" ").replace(/^(?:timeout \S+|nohup) /, "");
    if (SETS_UP.test(program)) setup.push(typed);
    const next = commands[at + 1];
    const isHidden = separator.startsWith("|")
      ? separator.startsWith("||") || !SHOWS_END.test(next?.program ?? "")
      : outputs.length > 0 && next !== undefined && separator !== "&&";
    const isConditional = /^(?:if|while|until|!)$/.test(program) || commands[at - 1]?.separator === "||";
    const own = [...variables, typed].join(" ");
    const [call] = programCalls(typed);
    if (
      !call ||
      directory === null ||
      isHidden ||
      isConditional ||
      EXPANDS.test(own.replace(/'[^'\n]*'/g, ""))
    )
      return [];
    return { command: [...setup, own].join(" && "), call, directory };
  });
}
