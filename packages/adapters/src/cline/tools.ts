import type { ToolMeaning } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import type { ToolMeanings } from "../parsing/parts.js";
import { tagContent } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";

type Edit = Extract<ToolMeaning, { type: "edit" }>["edits"][number];

/** The tools through which the agent only speaks, each with the field that holds its words. */
export const SPEECH: ReadonlyMap<unknown, string> = new Map([
  ["attempt_completion", "result"],
  ["plan_mode_respond", "response"],
  ["plan_mode_response", "response"],
  ["act_mode_respond", "response"],
  ["submit_and_exit", "summary"],
]);

/** The tools through which the agent compacts the conversation. */
export const SUMMARIZING: ReadonlySet<unknown> = new Set(["summarize_task", "condense"]);

/** The tools that take a list, and give a result for each of its items. */
export const BATCHED: ReadonlySet<unknown> = new Set(["run_commands", "read_files", "fetch_web_content"]);

/** The id of one item of a batched call. */
export function itemId(callId: string, at: number): string {
  return at === 0 ? callId : `${callId}-${at + 1}`;
}

/** `edit`, `apply_patch`, `web_fetch` and `web_search` have the names and fields that many clients share. */
export const clineTools: ToolMeanings = (name, input) => {
  switch (name) {
    case "execute_command":
      return { type: "shell", command: stringOf(input.command) ?? "", workdir: stringOf(input.cwd) };
    case "run_commands":
      return { type: "shell", command: commandOf([input.commands ?? input].flat()[0]) };
    case "read_command_output":
      return { type: "wait" };
    case "read_file":
    case "read_files":
      return { type: "read", paths: filesIn(input).map(({ path }) => path) };
    case "editor":
    case "write_to_file":
    case "new_rule":
    case "insert_content":
    case "replace_in_file":
    case "apply_diff":
    case "search_and_replace":
    case "search_replace":
    case "edit_file":
      return { type: "edit", edits: filesIn(input).flatMap(editsOf) };
    case "fetch_web_content":
      return {
        type: "fetch",
        urls: arrayOf(input.requests).flatMap((each) => stringOf(objectOf(each).url) ?? []),
      };
    case "update_todo_list": {
      const lines = (stringOf(input.todos) ?? "").matchAll(/^(?:[ \t]*- )?\[[ ~-]\] (.+)/gm);
      return { type: "tasks", open: Array.from(lines, ([, task = ""]) => task) };
    }
    default:
      return undefined;
  }
};

/** A command is a line for the shell, or a program with its arguments. */
function commandOf(entry: unknown): string {
  const { command, cmd, args } = objectOf(entry);
  const words = arrayOf(args).flatMap((each) => stringOf(each) ?? []);
  const quoted = words.map((word) =>
    /^[\w./=:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
  );
  return stringOf(entry) ?? [stringOf(command ?? cmd) ?? "", ...quoted].join(" ");
}

/** The files that a call names, each with the fields that concern it. Roo Code nests them as XML in `args`. */
function filesIn(input: TranscriptRecord): (TranscriptRecord & { path: string })[] {
  const nested = stringOf(input.args)
    ?.split("</file>")
    .map((file) => ({ path: tagContent(file, "path")?.trim(), diff: file }));
  return (nested ?? [input.files ?? input.paths ?? input.file_paths ?? input].flat()).flatMap((each) => {
    const file = objectOf(each);
    const path =
      stringOf(each) ?? stringOf(file.path ?? file.absolutePath ?? file.file_path ?? file.target_file);
    return path ? { ...file, path } : [];
  });
}

function editsOf(file: TranscriptRecord & { path: string }): Edit[] {
  const { path } = file;
  const replaced = replacementsIn(stringOf(file.diff) ?? "").map((edit) => ({ path, ...edit }));
  if (replaced.length > 0) return replaced;
  const isInsertion = (file.insert_line ?? file.line ?? null) !== null;
  return [file.operations ?? file].flat().map((each) => {
    const { old_text, old_string, search, new_text, new_string, replace, content } = objectOf(each);
    const before = stringOf(old_text ?? old_string ?? search) ?? (isInsertion ? "" : undefined);
    return { path, before, after: stringOf(new_text ?? new_string ?? replace ?? content) };
  });
}

/** The SEARCH and REPLACE blocks of a diff, whose marks differ by client and version. */
function replacementsIn(diff: string): { before: string; after: string }[] {
  const [, ...blocks] = diff.split(/[-<]{3} SEARCH>?\r?\n(?::\w+_line:.*\r?\n)*(?:-{7}\r?\n)?/);
  return blocks.map((block) => {
    const [before = "", after = ""] = block.split(/^={3,}\r?\n|^[+>]{3,} REPLACE/m, 2);
    return { before, after };
  });
}
