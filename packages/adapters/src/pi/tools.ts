import { scriptInCode } from "@backtrail/activity";
import type { Part } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import { type ToolMeanings, toolCall, toolResult } from "../parsing/parts.js";
import { contentText } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";

const SHELL = /^(?:bash|powershell)$/;
const EXIT = /(?:^|\n\n)Command exited with code (-?\d{1,10})$/;
const SCRIPT_LEAD = /^Script (?:completed|failed)\nWall time .*\nOutput:\n+/;

/** Old clients' `edit` takes one change, and newer ones' a list. */
export const meanings: ToolMeanings = (name, input) => {
  if (name === "codemode") {
    const command = scriptInCode(stringOf(input.code ?? input.input) ?? "");
    return command ? { type: "shell", command } : undefined;
  }
  const path = stringOf(input.path);
  if (name !== "edit" || !path) return undefined;
  const changes = Array.isArray(input.edits) ? input.edits.map(objectOf) : [input];
  const edits = changes.map(({ oldText, newText }) => ({
    path,
    before: stringOf(oldText),
    after: stringOf(newText),
  }));
  return { type: "edit", edits };
};

/** A tool's result, after the calls that the tool made itself. */
export function resultParts({
  toolCallId,
  toolName,
  content,
  isError,
  nestedCalls,
}: TranscriptRecord): Part[] {
  const text = contentText(content);
  if (isShell(toolName)) {
    const exit = isError === true ? EXIT.exec(text) : null;
    const output = text === "(no output)" ? "" : text.slice(0, exit?.index);
    return [toolResult(toolCallId, output, isError === true, isError === true ? exitCodeIn(exit) : 0)];
  }
  const nested = arrayOf(objectOf(nestedCalls).calls).map(objectOf);
  const failed = isError === true || nested.some(({ name, status }) => isShell(name) && status === "error");
  // A script's commands are read from its code, since only the script's own result has their output.
  const others = nested.filter(({ name }) => toolName !== "codemode" || !isShell(name));
  return [...others.flatMap(nestedParts), toolResult(toolCallId, text.replace(SCRIPT_LEAD, ""), failed)];
}

function isShell(name: unknown): boolean {
  return SHELL.test(stringOf(name) ?? "");
}

function exitCodeIn(exit: RegExpExecArray | null): number | undefined {
  return exit ? Number(exit[1]) : undefined;
}

/** The call that made these holds their input already, so they have no text. */
function nestedParts({ id, name, arguments: input, status }: TranscriptRecord): Part[] {
  const call = { ...toolCall(id, name, input, meanings), text: "" };
  return status === "unfinished" ? [call] : [call, toolResult(call.callId, "", status !== "ok")];
}
