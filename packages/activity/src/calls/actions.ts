import type { Action, Part } from "@backtrail/schema";
import { commandLine } from "../shell/command-line.js";
import { commitsOf, reportedCommits } from "../shell/commit-calls.js";
import { effectsOf } from "../shell/effects.js";
import type { ToolCallPart, ToolResultPart } from "./input.js";
import { arrayOf, stringOf } from "./input.js";
import { patchedPaths } from "./patch.js";
import { isWaiting, SHELL_TOOL, scriptOf } from "./shell-runs.js";
import { linksOf } from "./web.js";

const REFUSED =
  /^(?:The user (?:doesn't want to proceed|rejected)|Claude requested permissions|Permission to use|This command requires approval|exec command rejected|\[Operation Cancelled\]|This Bash command contains multiple operations|.{0,400} was blocked\. For security)/;

/**
 * What a tool call did, for the tools of every built-in provider. Paths are as the call gave them, so
 * they can be relative to the session's directory. Files count only once a result shows success.
 *
 * @param call - A `toolCall` part. Any other part did nothing.
 * @param result - The `toolResult` part with the same `callId`, if there is one.
 */
export function actionsOf(call: Part, result?: Part): Action[] {
  if (call.type !== "toolCall") return [];
  const outcome = result?.type === "toolResult" ? result : undefined;
  const { input } = call;
  const succeeded = outcome !== undefined && !outcome.isError;
  const path = stringOf(
    input.file_path ??
      input.filePath ??
      input.absolute_path ??
      input.notebook_path ??
      input.path ??
      input.file,
  );
  const file = (type: "fileRead" | "fileChange"): Action[] => (succeeded && path ? [{ type, path }] : []);
  switch (call.name) {
    case "Read":
    case "NotebookRead":
    case "view":
    case "view_image":
    case "read_file":
    case "read":
      return file("fileRead");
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
      return file("fileChange");
    case "str_replace_editor":
      return file(input.command === "view" ? "fileRead" : "fileChange");
    case "patch":
    case "apply_patch": {
      const patch = succeeded ? stringOf(input.input ?? input.patch ?? input.patchText) : undefined;
      return patchedPaths(patch ?? "").map((each) => ({ type: "fileChange", path: each }));
    }
    case "WebFetch":
    case "web_fetch":
    case "WebSearch":
    case "web_search":
    case "webfetch":
    case "websearch":
    case "google_web_search":
      return outcome?.isError ? [] : webActions(call, outcome);
    default:
      if (SHELL_TOOL.test(call.name)) return commandActions(call, outcome);
      // A commit with slow hooks is reported to the call that waits for it.
      return isWaiting(call)
        ? reportedCommits(outcome?.text ?? "")
        : commitsOf(scriptOf(call), outcome?.text ?? "");
  }
}

function commandActions({ name, input }: ToolCallPart, result: ToolResultPart | undefined): Action[] {
  const command = commandLine(input.command ?? input.cmd);
  if (command === "" || (result?.isError && result.exitCode === undefined && REFUSED.test(result.text)))
    return [];
  // Claude Code gives a code only on failure.
  const impliesZero = name === "Bash" && result?.isError === false && input.run_in_background !== true;
  const exitCode = result?.exitCode ?? (impliesZero ? 0 : null);
  const effects =
    result && !result.isError
      ? effectsOf(command).map((action) => within(input.workdir ?? input.dir_path ?? input.directory, action))
      : [];
  return [{ type: "command", command, exitCode }, ...effects, ...commitsOf(command, result?.text ?? "")];
}

function within(workdir: unknown, action: Action): Action {
  const folder = stringOf(workdir);
  if (!folder || (action.type !== "fileRead" && action.type !== "fileChange")) return action;
  if (/^(?:[\\/]|[A-Za-z]:)/.test(action.path)) return action;
  return { ...action, path: `${folder.replace(/[\\/]$/, "")}/${action.path.replace(/^\.\//, "")}` };
}

/** A search that the provider ran has no result part, and may open a page instead of searching. */
function webActions({ input }: ToolCallPart, result: ToolResultPart | undefined): Action[] {
  const url = stringOf(input.url);
  if (url) return [{ type: "fetch", url }];
  // Gemini CLI's tool takes its addresses within a prompt.
  const named = new Set(stringOf(input.prompt)?.match(/https?:\/\/[^\s<>"]*[^\s<>".,;:!?')]/g));
  if (named.size > 0 && !input.query) return [...named].map((each) => ({ type: "fetch", url: each }));
  const results = linksOf(result?.text ?? "");
  return [input.query, ...arrayOf(input.queries)].flatMap((query): Action[] =>
    typeof query === "string" && query !== "" ? [{ type: "webSearch", query, results }] : [],
  );
}
