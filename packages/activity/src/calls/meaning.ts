import type { ToolMeaning } from "@backtrail/schema";
import { commandLine } from "../shell/command-line.js";
import { arrayOf, stringOf, type ToolCallPart } from "./input.js";

/** As much of a tool call as tells what it means. */
export type NamedCall = Pick<ToolCallPart, "name" | "input" | "meaning">;

type Input = NamedCall["input"];

/**
 * What a call asks for. Its adapter's word counts. Without that, the call is read by the names of tools and fields
 * that many clients share, which are also those that hooks report.
 */
export function meaningOf({ name, input, meaning }: NamedCall): ToolMeaning | undefined {
  if (meaning) return meaning;
  switch (name) {
    case "Bash":
    case "PowerShell":
    case "bash":
    case "powershell":
    case "shell":
    case "shell_command":
    case "local_shell":
    case "exec_command":
    case "container.exec":
    case "run_shell_command":
      return {
        type: "shell",
        command: commandLine(input.command ?? input.cmd),
        workdir: stringOf(input.workdir ?? input.dir_path ?? input.directory),
        isBackground: input.run_in_background === true || input.is_background === true,
      };
    case "write_stdin":
    case "wait":
    case "BashOutput":
    case "TaskOutput":
    case "read_bash":
    case "write_bash":
    case "read_powershell":
    case "write_powershell":
      return { type: "wait" };
    case "Read":
    case "NotebookRead":
    case "view":
    case "view_image":
    case "read_file":
    case "read":
      return reading(input);
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
    case "create":
    case "edit":
    case "multiedit":
    case "write":
    case "write_file":
    case "replace":
      return editing(input);
    case "str_replace_editor":
      return input.command === "view" ? reading(input) : editing(input);
    case "patch":
    case "apply_patch":
      return { type: "patch", patch: stringOf(input.input ?? input.patch ?? input.patchText) ?? "" };
    case "WebFetch":
    case "web_fetch":
    case "WebSearch":
    case "web_search":
    case "webfetch":
    case "websearch":
    case "google_web_search":
      return browsing(input);
    default:
      return undefined;
  }
}

function pathIn(input: Input): string | undefined {
  return stringOf(
    input.file_path ??
      input.filePath ??
      input.absolute_path ??
      input.notebook_path ??
      input.path ??
      input.file,
  );
}

function reading(input: Input): ToolMeaning {
  const path = pathIn(input);
  return { type: "read", paths: path ? [path] : [] };
}

function editing(input: Input): ToolMeaning {
  const path = pathIn(input);
  if (!path) return { type: "edit", edits: [] };
  const listed = arrayOf(input.edits) as (Input | null)[];
  const edits = (listed.length > 0 ? listed : [input]).map((edit) => {
    const first = (...names: string[]) =>
      names.map((name) => edit?.[name]).find((value) => typeof value === "string");
    return {
      path,
      before: first("old_string", "old_str", "oldString"),
      after: first("new_string", "new_str", "newString", "content", "file_text", "new_source"),
    };
  });
  return { type: "edit", edits };
}

/** A search that the provider ran may open a page instead of searching. */
function browsing(input: Input): ToolMeaning {
  const url = stringOf(input.url);
  if (url) return { type: "fetch", urls: [url] };
  // Some tools take their addresses within a prompt.
  const named = new Set(stringOf(input.prompt)?.match(/https?:\/\/[^\s<>"]*[^\s<>".,;:!?')]/g));
  if (named.size > 0 && !input.query) return { type: "fetch", urls: [...named] };
  return {
    type: "search",
    queries: [input.query, ...arrayOf(input.queries)].flatMap((each) => stringOf(each) ?? []),
  };
}
