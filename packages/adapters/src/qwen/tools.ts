import type { Part, Question } from "@backtrail/schema";
import { arrayOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import { type PartOf, type ToolMeanings, toolResult, valuesText } from "../parsing/parts.js";
import { answers, interruption } from "../parsing/responses.js";
import { joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";

const REFUSED = /^(?:\[Operation Cancelled\] Reason: User did not allow|Plan execution was not approved)/;
const SHELL_LEAD = /^(?:Tool output was too large.*?\n)?Command: .*?\nDirectory: [^\n]*\nOutput: /s;
const SHELL_END = /\nError: (.*)\nExit Code: (?:(-?\d{1,10})|\(none\))\nSignal: /g;
/** Instructions for the model follow it. */
const LAUNCHED = /^(Background agent launched successfully\.)\n.*/s;

/** Its other tools have the names that Gemini CLI gave them. */
export const meanings: ToolMeanings = (name, { todos }) => {
  if (name !== "todo_write") return undefined;
  const unfinished = arrayOf(todos).filter((todo) => objectOf(todo).status !== "completed");
  return { type: "tasks", open: unfinished.flatMap((todo) => stringOf(objectOf(todo).content) ?? []) };
};

/**
 * A tool's result, followed by what the user said or did in it.
 *
 * @param outcome - The record's `toolCallResult`. In a sub-agent's file it has no status and nothing to display.
 */
export function resultParts({ id, name, response }: TranscriptRecord, outcome: TranscriptRecord): Part[] {
  const text = valuesText(response).replace(LAUNCHED, "$1");
  const failed = outcome.status === "error" || objectOf(response).error !== undefined;
  const result = toolResult(id ?? outcome.callId, text, failed);
  const display = objectOf(outcome.resultDisplay);
  if (REFUSED.test(text)) return [{ ...result, isError: true, isRejected: true }];
  if (outcome.status === "cancelled") {
    // The model is told the same of a call that was stopped as of one that never began.
    const hasRun = outcome.executionStatus === "cancelled";
    return [{ ...result, text: hasRun ? screenText(display) : text, isError: true }, interruption()];
  }
  if (name === "ask_user_question") return answers(result, answersIn(text, display));
  return [name === "run_shell_command" ? shellResult(result, display) : result];
}

/** What a command had printed when it was stopped: rows of a terminal, each a list of styled pieces. */
function screenText({ ansiOutput, output }: TranscriptRecord): string {
  const rowText = (row: unknown) => arrayOf(row).map((piece) => stringOf(objectOf(piece).text) ?? "");
  return stringOf(output) ?? joinLines(arrayOf(ansiOutput).map((row) => rowText(row).join("").trimEnd()));
}

/** The model is sent a form with the command, its output and its exit code. Newer clients also record them apart. */
function shellResult({ callId, text, isError }: PartOf<"toolResult">, display: TranscriptRecord): Part {
  if (typeof display.output === "string")
    return toolResult(
      callId,
      joinLines([display.output, stringOf(display.error)]),
      isError,
      numberOf(display.exitCode),
    );
  const end = [...text.matchAll(SHELL_END)].at(-1);
  const [, error, code] = end ?? [];
  const output = text.slice(0, end?.index).replace(SHELL_LEAD, "");
  const said = [output, error].filter((each) => each !== "(empty)" && each !== "(none)");
  return toolResult(callId, joinLines(said), isError, code === undefined ? undefined : Number(code));
}

/** Older clients record only the text, which names each question by its heading. */
function answersIn(text: string, display: TranscriptRecord): [Question, string | undefined][] {
  const given = Array.isArray(display.answers)
    ? display.answers.map(objectOf)
    : Array.from(text.matchAll(/^\*\*(.+?)\*\*: (.*)/gm), ([, question, answer]) => ({ question, answer }));
  return given.map(({ question, answer }) => [
    { text: stringOf(question) ?? "", options: [] },
    stringOf(answer),
  ]);
}
