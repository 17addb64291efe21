import type { Part } from "@backtrail/schema";
import { arrayOf, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { type ToolMeanings, toolResult } from "../parsing/parts.js";
import { answers } from "../parsing/responses.js";
import { contentText } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { withoutReminders } from "./reminders.js";

const EXIT = /\[Process exited with code (-?\d{1,10})\]$/;
const FAILED = /^(?:Error: )?Command failed \(exit code: (-?\d{1,10})\)\n?/;
const REFUSED = /^(?:Error: )?(?:Tool execution cancelled by user|Plan not approved)/;
const QUESTION = /^\d+\. \[question\] (.*)\n\[answer\] /m;

/** `Read`, `Edit` and `WebSearch` have the names and fields that many clients share. */
export const droidTools: ToolMeanings = (name, input) => {
  switch (name) {
    case "Execute":
      return {
        type: "shell",
        command: stringOf(input.command) ?? "",
        isBackground: input.fireAndForget === true,
      };
    case "Create": {
      const path = stringOf(input.file_path);
      return { type: "edit", edits: path ? [{ path, after: stringOf(input.content) }] : [] };
    }
    case "ApplyPatch":
      return { type: "patch", patch: stringOf(input.input ?? input.patch) ?? "" };
    case "FetchUrl":
      return { type: "fetch", urls: [stringOf(input.url) ?? []].flat() };
    case "TodoWrite": {
      const lines = stringOf(input.todos)?.matchAll(/\[(?:pending|in_progress)\] (.+)/g);
      return lines && { type: "tasks", open: Array.from(lines, ([, task = ""]) => task) };
    }
    default:
      return undefined;
  }
};

/** A call's result, followed by the answers that the user gave in it. */
export function resultParts(block: TranscriptRecord): Part[] {
  const text = withoutReminders(contentText(block.content));
  const result = toolResult(block.tool_use_id, text, block.is_error === true);
  if (result.isError && REFUSED.test(text)) return [{ ...result, isRejected: true }];
  if (text.startsWith("1. [question] ")) {
    const [, ...pairs] = text.split(QUESTION);
    return answers(
      result,
      pairs.flatMap((asked, at) => (at % 2 ? [] : [[{ text: asked, options: [] }, pairs[at + 1]]])),
    );
  }
  if (text.startsWith('{"success":true,')) return [{ ...result, text: changedLines(text) || text }];
  const code = (EXIT.exec(text) ?? (result.isError ? FAILED.exec(text) : null))?.[1];
  if (code === undefined) return [result];
  const output = text.replace(FAILED, "").replace(EXIT, "").trimEnd();
  return [toolResult(result.callId, output, result.isError, Number(code))];
}

/** The result of an edit lists each line around it as a JSON object. */
function changedLines(json: string): string {
  const lines = arrayOf(objectOf(jsonOf(json)).diffLines).map(objectOf);
  return lines
    .filter(({ type }) => type === "added" || type === "removed")
    .map(({ type, content }) => `${type === "added" ? "+" : "-"}${stringOf(content) ?? ""}`)
    .join("\n");
}
