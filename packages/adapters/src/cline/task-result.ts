// A task records a result as prose for the model, so its wording is all that tells how the call ended.

import { type PartOf, toolResult } from "../parsing/parts.js";
import { withoutGutter } from "../parsing/text.js";

const REFUSED = /^(?:The user denied this |File: .*\nStatus: Denied by user)/;
const FAILED =
  /^(?:The tool execution failed|\{"status":"error"|(?:File: .*\n)?Error(?::| reading| executing)|Missing value for required|Failed to |Unable to apply|File does not exist|No (?:match|changes)|Access to .* is blocked|Command execution blocked|Task was interrupted before|Skipping tool)/;
/** What the client writes before a command's output, which older versions give without an exit code. */
const COMMAND_STATUS =
  /^Command (?:executed|failed|terminated|was cancelled)\b.*(?:\nExit code: .*)?(?:\nOutput:)?\n?/;
/** After an edit, Cline repeats the whole file and gives advice on the next edit. */
const ECHO = /\n{0,2}Here is the full, updated content of the file[\s\S]*?(?=New problems detected|$)/;

export function taskResult(
  { id, name }: { id?: string; name: string },
  text: string,
  isError = false,
): PartOf<"toolResult"> {
  if (REFUSED.test(text)) return { ...toolResult(id, text, true), isRejected: true };
  if (isError || FAILED.test(text)) return toolResult(id, text, true);
  if (name === "execute_command") return commandResult(id, text);
  if (name === "read_file") return toolResult(id, withoutGutter(text, /^ *(\d+) \| ?/), false);
  return toolResult(id, text.includes("<final_file_content ") ? text.replace(ECHO, "") : text, false);
}

function commandResult(id: string | undefined, text: string): PartOf<"toolResult"> {
  const [status = ""] = COMMAND_STATUS.exec(text) ?? [];
  const code = /\b[Ee]xit code:? (-?\d{1,10})\b/.exec(status)?.[1];
  const output = text.slice(status.length);
  if (code !== undefined) return toolResult(id, output, false, Number(code));
  if (/^Command (?:failed|terminated|was cancelled)|terminated by signal/.test(status))
    return toolResult(id, text, true);
  return { ...toolResult(id, output, false), isOutcomeUnknown: true };
}
