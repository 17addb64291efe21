import type { ToolMeaning } from "@backtrail/schema";
import { stringOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

/** What Cursor's tools mean, where their names or fields are its own. */
export function cursorMeanings(name: string, input: TranscriptRecord): ToolMeaning | undefined {
  const path = stringOf(input.path ?? input.target_notebook);
  const edit = (before: unknown, after: unknown): ToolMeaning => ({
    type: "edit",
    edits: path ? [{ path, before: stringOf(before), after: stringOf(after) }] : [],
  });
  switch (name) {
    case "Shell":
      return {
        type: "shell",
        command: stringOf(input.command) ?? "",
        workdir: stringOf(input.working_directory),
      };
    case "ReadFile":
      return { type: "read", paths: path ? [path] : [] };
    case "Write":
    case "Delete":
      return edit(undefined, input.contents);
    case "StrReplace":
    case "EditNotebook":
      return edit(input.old_string, input.new_string);
    case "ApplyPatch":
      return { type: "patch", patch: stringOf(input.input ?? input.patch) ?? "" };
    case "WebSearch":
      return { type: "search", queries: [stringOf(input.search_term ?? input.query) ?? []].flat() };
    default:
      return undefined;
  }
}
