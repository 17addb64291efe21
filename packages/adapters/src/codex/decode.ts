import type { Part } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import { hostedSearch, spoken, toolCall, toolResult, wellFormed } from "../parsing/parts.js";
import { contentText, joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { unwrap } from "./envelope.js";
import { eventParts } from "./events.js";
import {
  compactionPart,
  interAgentParts,
  replyParts,
  speechParts,
  userMessageParts,
  withAnswers,
} from "./messages.js";
import { outputOf } from "./output.js";

/** Every part of one Codex record. */
export function decodeCodex(record: TranscriptRecord): Part[] {
  const { kind, body } = unwrap(record);
  return decodeBody(kind, body) ?? [];
}

/** The parts of an unwrapped record, or undefined when its type is not known. */
export function decodeBody(kind: unknown, body: TranscriptRecord): Part[] | undefined {
  const parts = partsOf(kind, body);
  return parts && wellFormed(parts);
}

function partsOf(kind: unknown, body: TranscriptRecord): Part[] | undefined {
  switch (kind) {
    case "response_item":
    case "bare_item":
      return responseParts(body);
    case "event_msg":
      return eventParts(body);
    case "realtime_item":
      return speechParts(body);
    case "inter_agent_communication":
      return interAgentParts(body);
    case "compacted":
      return [compactionPart(body.message)];
    case "session_meta":
    case "turn_context":
    case "token_usage_record":
    case "inter_agent_communication_metadata":
    case "dynamic_tools_updated":
    case "retained_context":
    case "security_risk_score":
    case "world_state":
    case "state":
      return [];
    default:
      return undefined;
  }
}

function responseParts(item: TranscriptRecord): Part[] | undefined {
  switch (item.type ?? (item.role === undefined ? undefined : "message")) {
    case "message":
      if (item.role === "user") return userMessageParts(item);
      if (item.role !== "assistant") return [];
      return replyParts(contentText(item.content));
    case "reasoning":
      return [...arrayOf(item.summary), ...arrayOf(item.content)].flatMap((block) =>
        spoken("thinking", objectOf(block).text),
      );
    case "function_call":
    case "custom_tool_call":
    case "mcp_tool_call":
      return [toolCall(item.call_id ?? item.id, toolName(item), item.arguments ?? item.input)];
    case "local_shell_call":
      return [toolCall(item.call_id ?? item.id, "shell", { command: objectOf(item.action).command ?? [] })];
    case "function_call_output":
    case "custom_tool_call_output":
    case "local_shell_call_output": {
      const { text, failed, exitCode } = outputOf(item.output);
      return withAnswers(toolResult(item.call_id ?? item.id, text, failed, exitCode));
    }
    case "web_search_call":
      return hostedSearch(item.id, item);
    case "tool_search_call":
      return [toolCall(item.call_id, "tool_search", item.arguments)];
    case "tool_search_output":
      return [
        toolResult(
          item.call_id,
          joinLines(arrayOf(item.tools).map((tool) => stringOf(objectOf(tool).name))),
          false,
        ),
      ];
    case "image_generation_call":
      return [toolCall(item.id, "image_generation", { prompt: stringOf(item.revised_prompt) ?? "" })];
    case "agent_message":
      return interAgentParts(item);
    case "additional_tools":
    case "ghost_snapshot":
    case "compaction":
    case "compaction_trigger":
    case "context_compaction":
    case "configuration_update":
    case "other":
      return [];
    default:
      return undefined;
  }
}

/** An MCP tool keeps its server's name, as it does in events and in code mode. */
function toolName(call: TranscriptRecord): string | undefined {
  const name = stringOf(call.name);
  const namespace = stringOf(call.namespace);
  return name && namespace?.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__${name}` : name;
}
