import { scriptInCode } from "./code-mode.js";
import { stringOf, type ToolCallPart, type ToolResultPart } from "./input.js";
import { meaningOf, type NamedCall } from "./meaning.js";

/** These give an exit code with every command that has ended. */
const ALWAYS_EXITS = /^(?:exec_command|exec)$/;
const GOES_ON =
  /^(?:Command (?:is )?running in (?:the )?background|Command moved to background)|<command [^>\n]*\b(?:running|started)/m;

/** The shell script that a call ran. Empty when it ran none. */
export function scriptOf(call: NamedCall): string {
  const meaning = meaningOf(call);
  if (meaning) return meaning.type === "shell" ? meaning.command : "";
  return call.name === "exec" ? scriptInCode(stringOf(call.input.input) ?? "") : "";
}

/** Whether a call only fetches more output of a command that an earlier call started. */
export function isWaiting(call: ToolCallPart): boolean {
  const meaning = meaningOf(call);
  if (meaning) return meaning.type === "wait";
  return call.name === "exec" && /\btools\.write_stdin\b/.test(stringOf(call.input.input) ?? "");
}

/** How a command ended. `unknown`: it was still running, or the client did not record it. */
export function endOf(call: ToolCallPart, result: ToolResultPart): "ok" | "failed" | "unknown" {
  if (result.isError || result.exitCode) return "failed";
  if (result.exitCode === 0) return "ok";
  if (result.isOutcomeUnknown) return "unknown";
  const meaning = meaningOf(call);
  const goesOn = (meaning?.type === "shell" && meaning.isBackground) || GOES_ON.test(result.text);
  return goesOn || ALWAYS_EXITS.test(call.name) ? "unknown" : "ok";
}
