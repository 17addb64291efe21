import type { Action, Part, ToolMeaning } from "@backtrail/schema";
import { commitsOf, reportedCommits } from "../shell/commit-calls.js";
import { effectsOf } from "../shell/effects.js";
import type { ToolResultPart } from "./input.js";
import { meaningOf } from "./meaning.js";
import { patchedPaths } from "./patch.js";
import { isWaiting, scriptOf } from "./shell-runs.js";
import { linksOf } from "./web.js";

const REFUSED =
  /^(?:The user (?:doesn't want to proceed|rejected)|Claude requested permissions|Permission to use|This command requires approval|exec command rejected|\[Operation Cancelled\]|This Bash command contains multiple operations|.{0,400} was blocked\. For security)/;

/**
 * What a tool call did, whichever client made it. Paths are as the call gave them, so
 * they can be relative to the session's directory. Files count only once a result shows success.
 *
 * @param call - A `toolCall` part. Any other part did nothing.
 * @param result - The `toolResult` part with the same `callId`, if there is one.
 */
export function actionsOf(call: Part, result?: Part): Action[] {
  if (call.type !== "toolCall") return [];
  const outcome = result?.type === "toolResult" ? result : undefined;
  const succeeded = outcome !== undefined && !outcome.isError;
  const files = (type: "fileRead" | "fileChange", paths: string[]): Action[] =>
    succeeded ? [...new Set(paths)].flatMap((path) => (path ? { type, path } : [])) : [];
  const meaning = meaningOf(call);
  switch (meaning?.type) {
    case "shell":
      return commandActions(call.name, meaning, outcome);
    case "read":
      return files("fileRead", meaning.paths);
    case "edit":
      return files(
        "fileChange",
        meaning.edits.map(({ path }) => path),
      );
    case "patch":
      return files("fileChange", patchedPaths(meaning.patch));
    // What the provider ran itself has no result part.
    case "fetch":
      return outcome?.isError ? [] : meaning.urls.map((url) => ({ type: "fetch", url }));
    case "search": {
      if (outcome?.isError) return [];
      const results = linksOf(outcome?.text ?? "");
      return meaning.queries.map((query) => ({ type: "webSearch", query, results }));
    }
    default:
      // A commit with slow hooks is reported to the call that waits for it.
      return isWaiting(call)
        ? reportedCommits(outcome?.text ?? "")
        : commitsOf(scriptOf(call), outcome?.text ?? "");
  }
}

function commandActions(
  tool: string,
  { command, workdir, isBackground }: Extract<ToolMeaning, { type: "shell" }>,
  result: ToolResultPart | undefined,
): Action[] {
  if (command === "" || (result && wasRefused(result))) return [];
  // Claude Code gives a code only on failure.
  const impliesZero = tool === "Bash" && result?.isError === false && !isBackground;
  const exitCode = result?.exitCode ?? (impliesZero ? 0 : null);
  const effects =
    result && !result.isError ? effectsOf(command).map((action) => within(workdir, action)) : [];
  return [{ type: "command", command, exitCode }, ...effects, ...commitsOf(command, result?.text ?? "")];
}

function wasRefused({ isRejected, isError, exitCode, text }: ToolResultPart): boolean {
  return isRejected === true || (isError && exitCode === undefined && REFUSED.test(text));
}

function within(folder: string | undefined, action: Action): Action {
  if (!folder || (action.type !== "fileRead" && action.type !== "fileChange")) return action;
  if (/^(?:[\\/]|[A-Za-z]:)/.test(action.path)) return action;
  return { ...action, path: `${folder.replace(/[\\/]$/, "")}/${action.path.replace(/^\.\//, "")}` };
}
