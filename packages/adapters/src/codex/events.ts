import { commandLine } from "@backtrail/activity";
import type { Part } from "@backtrail/schema";
import { arrayOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import {
  errorReply,
  hostedSearch,
  type Media,
  spoken,
  toolCall,
  toolResult,
  valuesText,
} from "../parsing/parts.js";
import { plans } from "../parsing/plans.js";
import { interruption } from "../parsing/responses.js";
import { contentText, joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { mediaOf, replyParts, userShell } from "./messages.js";
import { outputOf } from "./output.js";
import { goal, typedPrompt } from "./typed-text.js";

/** Events that hold nothing to show, or only repeat a response item. */
const QUIET_EVENT =
  /^(?:task_started|turn_(?:started|diff)|token_count|thread_\w+|context_compacted|collab_\w+|sub_agent_activity|dynamic_tool_call_\w+|entered_review_mode|guardian_assessment|image_generation_end|undo_\w+|view_image_tool_call|item_started|\w+_(?:begin|delta))$/;
/** Events about the client's own running: connections, approvals, warnings and progress. */
const STATUS_EVENT =
  /^(?:(?:auth_recovery|elicitation|environment|hook|mcp_startup|model|raw_response|realtime_conversation|request)_\w+|\w+_approval_request|(?:guardian_)?warning|agent_reasoning_section_break|deprecation_notice|patch_apply_updated|plan_update|safety_buffering|session_configured|shutdown_complete|stream_error|terminal_interaction|turn_moderation_metadata)$/;
const QUIET_ITEM =
  /^(?:ContextCompaction|CollabAgentToolCall|SubAgentActivity|DynamicToolCall|HookPrompt|Image\w+|\w+ReviewMode)$/;

/** The parts of an `event_msg`, or undefined when its type is not known. */
export function eventParts(event: TranscriptRecord): Part[] | undefined {
  switch (event.type) {
    case "token_count":
      return [];
    case "item_completed":
      return itemParts(objectOf(event.item));
    case "user_message": {
      // Early clients sent their instructions as events too, and said so in `kind`.
      if (event.kind !== undefined && event.kind !== null && event.kind !== "plain") return [];
      const media = (kind: Media, ...lists: unknown[]) => lists.flatMap(arrayOf).map(() => kind);
      return typedPrompt(stringOf(event.message) ?? "", [
        ...media("image", event.images, event.local_images),
        ...media("audio", event.audio, event.local_audio),
      ]);
    }
    case "agent_message":
      return replyParts(event.message);
    case "thread_goal_updated":
      return goal(stringOf(objectOf(event.goal).objective));
    case "turn_aborted":
      return event.reason === "interrupted" ? [interruption()] : [];
    case "agent_reasoning":
    case "agent_reasoning_raw_content":
      return spoken("thinking", event.text);
    case "exec_command_end":
      return commandParts(event.call_id, event);
    case "patch_apply_end":
      return patchParts(event.call_id, event);
    case "mcp_tool_call_end": {
      const { Ok, Err } = objectOf(event.result);
      return mcpParts(event.call_id, objectOf(event.invocation), objectOf(Ok), stringOf(Err));
    }
    case "web_search_end":
      return hostedSearch(event.call_id, event);
    case "exited_review_mode":
      return spoken("reply", valuesText(event.review_output));
    case "error":
      return errorReply(event.message);
    case "task_complete":
    case "turn_complete":
      return errorReply(objectOf(event.error).message);
    default:
      return [QUIET_EVENT, STATUS_EVENT].some((known) => known.test(stringOf(event.type) ?? ""))
        ? []
        : undefined;
  }
}

function itemParts(item: TranscriptRecord): Part[] | undefined {
  switch (item.type) {
    case "UserMessage":
      return typedPrompt(contentText(item.content), mediaOf(item.content));
    case "AgentMessage":
      return replyParts(contentText(item.content));
    case "Plan":
      return plans(item.text, { isApproved: false });
    case "Reasoning":
      return [...arrayOf(item.summary_text), ...arrayOf(item.raw_content)].flatMap((text) =>
        spoken("thinking", text),
      );
    case "CommandExecution":
      return commandParts(item.id, item);
    case "FileChange":
      return patchParts(item.id, item);
    case "McpToolCall":
      return mcpParts(item.id, item, objectOf(item.result), stringOf(objectOf(item.error).message));
    case "FunctionCallOutput": {
      const { text, failed, exitCode } = outputOf(item.output);
      return [toolResult(item.id, text, failed, exitCode)];
    }
    case "WebSearch":
      return hostedSearch(item.id, item);
    case "Extension":
      if (item.kind === "clock.sleep") return [];
      if (item.kind === "image_gen.generation")
        return [toolCall(item.id, "image_generation", { prompt: stringOf(item.revisedPrompt) ?? "" })];
      return item.action === undefined && item.query === undefined ? undefined : hostedSearch(item.id, item);
    default:
      return QUIET_ITEM.test(stringOf(item.type) ?? "") ? [] : undefined;
  }
}

function hasFailed(run: TranscriptRecord): boolean {
  return run.success === false || run.status === "failed" || run.status === "declined";
}

function printedBy(run: TranscriptRecord): string {
  return stringOf(run.aggregated_output) ?? joinLines([stringOf(run.stdout), stringOf(run.stderr)]);
}

function commandParts(id: unknown, run: TranscriptRecord): Part[] {
  const cmd = commandLine(run.command);
  if (run.source === "user_shell") return userShell(cmd, printedBy(run));
  const call = toolCall(id, "exec_command", { cmd });
  return [call, toolResult(call.callId, printedBy(run), hasFailed(run), numberOf(run.exit_code))];
}

/** Rebuilds the patch, which a script in code mode may have computed. */
function patchParts(id: unknown, run: TranscriptRecord): Part[] {
  const files = Object.entries(objectOf(run.changes)).map(([path, value]) => {
    const change = objectOf(value);
    const verb = change.type === "add" ? "Add" : change.type === "delete" ? "Delete" : "Update";
    const movedTo = stringOf(change.move_path);
    const added = verb === "Add" ? stringOf(change.content)?.trimEnd().replace(/^/gm, "+") : undefined;
    const diff = stringOf(change.unified_diff)?.trimEnd();
    return joinLines([`*** ${verb} File: ${path}`, movedTo && `*** Move to: ${movedTo}`, diff ?? added]);
  });
  const call = toolCall(id, "apply_patch", ["*** Begin Patch", ...files, "*** End Patch"].join("\n"));
  return [call, toolResult(call.callId, printedBy(run), hasFailed(run))];
}

function mcpParts(
  id: unknown,
  request: TranscriptRecord,
  result: TranscriptRecord,
  error: string | undefined,
): Part[] {
  const call = toolCall(
    id,
    `mcp__${stringOf(request.server) ?? ""}__${stringOf(request.tool) ?? ""}`,
    request.arguments,
  );
  const text = error ?? (contentText(result.content) || valuesText(result.structuredContent));
  return [
    call,
    toolResult(call.callId, text, error !== undefined || result.isError === true || hasFailed(request)),
  ];
}
