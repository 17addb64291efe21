import type { ToolMeaning } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

const EDIT_TOOL =
  /^(?:create_file|(?:multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file|apply_patch|textEdit)$/;

/** Whether a tool changes files. `textEdit` stands for an edit whose call was not kept. */
export function isEditTool(name: string): boolean {
  return EDIT_TOOL.test(name);
}

/** What the chat's tools mean, where their names or fields are its own. */
export function vscodeMeanings(name: string, input: TranscriptRecord): ToolMeaning | undefined {
  if (isEditTool(name) && name !== "apply_patch") {
    const edits = arrayOf(input.replacements ?? [input]).map(objectOf);
    return {
      type: "edit",
      edits: edits.flatMap(({ filePath, oldString, newString, content, code, newCode, text }) => {
        const path = stringOf(filePath);
        return path
          ? {
              path,
              before: stringOf(oldString),
              after: stringOf(newString ?? content ?? code ?? newCode ?? text),
            }
          : [];
      }),
    };
  }
  const texts = (...values: unknown[]) => values.flatMap((value) => stringOf(value) ?? []);
  switch (name) {
    case "run_in_terminal":
    case "copilot_runInTerminal":
      return {
        type: "shell",
        command: stringOf(input.command) ?? "",
        workdir: stringOf(input.cwd),
        isBackground: input.isBackground === true,
      };
    case "get_terminal_output":
      return { type: "wait" };
    case "copilot_readFile":
      return { type: "read", paths: texts(input.filePath) };
    case "fetch_webpage":
      return { type: "fetch", urls: texts(...arrayOf(input.urls)) };
    case "manage_todo_list": {
      const open = arrayOf(input.todoList)
        .map(objectOf)
        .filter(({ status }) => status !== "completed");
      return input.todoList ? { type: "tasks", open: texts(...open.map(({ title }) => title)) } : undefined;
    }
    default:
      return undefined;
  }
}
