import { actionsOf } from "../calls/actions.js";
import { editedLines } from "../calls/edits.js";
import type { ToolCallPart } from "../calls/input.js";
import { scriptOf } from "../calls/shell-runs.js";
import { programCalls } from "../shell/calls.js";
import { simpleCommands } from "../shell/script.js";
import { absolutePath, projectPaths } from "../turn/paths.js";

const MOST_LINES = 200;

/** What a tool call is about to do. */
export interface Intent {
  /** The files that it would change or delete. */
  files: {
    /** Absolute. */
    path: string;
    /** Within the project. Absolute when it lies outside. */
    name: string;
    /** The lines that it would add and take out, as far as the call shows them. */
    lines(): { added?: string[]; removed?: string[] };
  }[];
  /** The program calls of its shell script. */
  calls: string[];
}

/**
 * Reads a call that has not run yet.
 *
 * @param cwd - The session's directory, normalised.
 * @param root - The project's main checkout.
 */
export function intentOf(call: ToolCallPart, cwd: string, root: string): Intent {
  const script = scriptOf(call);
  const actions = actionsOf(call, { type: "toolResult", callId: call.callId, text: "", isError: false });
  const changed = actions.flatMap((action) => (action.type === "fileChange" ? action.path : []));
  const paths = [...new Set([...changed, ...deletedBy(script)])];
  const nameOf = paths.length > 0 ? projectPaths(cwd, root) : String;
  return {
    files: paths.map((path) => ({
      path: absolutePath(path, cwd),
      name: nameOf(path),
      lines: () => editedLines(call, path, MOST_LINES),
    })),
    calls: programCalls(script),
  };
}

function deletedBy(script: string): string[] {
  if (!/\brm\b/.test(script)) return [];
  return simpleCommands(script).flatMap(({ program, words, directory }) => {
    const operands = program === "rm" ? words : program === "git" && words[0] === "rm" ? words.slice(1) : [];
    return directory === "" ? operands.filter((word) => !/^-|[$`]/.test(word)) : [];
  });
}
