import { commandLine } from "../shell/command-line.js";
import { scriptInCode } from "./code-mode.js";
import { stringOf, type ToolCallPart, type ToolResultPart } from "./input.js";

/** The tools that run a shell command. */
export const SHELL_TOOL =
  /^(?:Bash|PowerShell|bash|powershell|shell|shell_command|local_shell|exec_command|container\.exec|run_shell_command)$/;
const WAITING_TOOL = /^(?:write_stdin|wait|BashOutput|TaskOutput|(?:read|write)_(?:bash|powershell))$/;
/** These give an exit code with every command that has ended. */
const ALWAYS_EXITS = /^(?:exec_command|exec)$/;
const GOES_ON =
  /^(?:Command (?:is )?running in (?:the )?background|Command moved to background)|<command [^>\n]*\b(?:running|started)/m;

/** The shell script that a call ran. Empty when it ran none. */
export function scriptOf({ name, input }: { name: string; input: Record<string, unknown> }): string {
  if (name === "exec") return scriptInCode(stringOf(input.input) ?? "");
  return SHELL_TOOL.test(name) ? commandLine(input.command ?? input.cmd) : "";
}

/** Whether a call only fetches more output of a command that an earlier call started. */
export function isWaiting({ name, input }: ToolCallPart): boolean {
  return (
    WAITING_TOOL.test(name) || (name === "exec" && /\btools\.write_stdin\b/.test(stringOf(input.input) ?? ""))
  );
}

/** How a command ended. `unknown`: it was still running, or the client did not record it. */
export function endOf({ name, input }: ToolCallPart, result: ToolResultPart): "ok" | "failed" | "unknown" {
  if (result.isError || result.exitCode) return "failed";
  if (result.exitCode === 0) return "ok";
  const goesOn =
    input.run_in_background === true || input.is_background === true || GOES_ON.test(result.text);
  return goesOn || ALWAYS_EXITS.test(name) ? "unknown" : "ok";
}
