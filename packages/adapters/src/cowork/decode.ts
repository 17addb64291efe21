import { meaningOf } from "@backtrail/activity";
import type { Part, ToolMeaning } from "@backtrail/schema";
import { withoutSpans } from "../parsing/text.js";

/** Where the virtual machine mounts each of the user's folders, under its own name, beside folders of the app's. */
const MOUNTED = /^\/sessions\/[^/]+\/mnt\/(?!(?:outputs|uploads|\.[^/]*)\/)/;
/** The app offers some of Claude Code's tools through a server of its own. */
const APP_TOOL = /^mcp__workspace__/;

/** A part of Claude Code's, without the app's additions and with the files that it means on the user's machine. */
export function adapted(part: Part): Part {
  if (part.type === "prompt" && part.text.startsWith("<uploaded_files>"))
    return { ...part, text: withoutSpans(part.text, "<uploaded_files>", "</uploaded_files>").trim() };
  if (part.type !== "toolCall") return part;
  const meaning = meaningOf({ name: part.name.replace(APP_TOOL, ""), input: part.input });
  return meaning ? { ...part, meaning: onHost(meaning) } : part;
}

/**
 * A record does not say where a folder lies on the user's machine. The session's directory is the first of them, so
 * `../<name>` leads there, and to any other that lies beside it.
 */
function onHost(meaning: ToolMeaning): ToolMeaning {
  const moved = (path: string) => path.replace(MOUNTED, "../");
  if (meaning.type === "read") return { ...meaning, paths: meaning.paths.map(moved) };
  if (meaning.type !== "edit") return meaning;
  return { ...meaning, edits: meaning.edits.map((edit) => ({ ...edit, path: moved(edit.path) })) };
}
