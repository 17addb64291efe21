import type { ContentBlock, TurnDetail } from "@backtrail/memory";
import { parseLocation } from "@backtrail/schema";
import type { Display } from "../args/command.js";
import type { Style } from "../terminal/style.js";
import { clipped, details, indented, localTime, shellWord } from "./format.js";
import { recalled } from "./recall.js";

type ToolCall = Extract<ContentBlock, { kind: "tool_calls" }>["toolCalls"][number];

/** Of each tool call but the one that was asked for. A turn can hold eighty. */
const TOOL_CHARACTERS = 1200;

export function turnText(turn: TurnDetail, display: Display, isFull: boolean): string {
  const { style } = display;
  const wanted = parseLocation(turn.location ?? "")?.callId;
  const section = (label: string, text: string | null | undefined) =>
    text ? ["", style.bold(label), indented(text, 2)] : [];
  const callLines = (call: ToolCall) => toolCallLines(call, style, call.id === wanted, isFull);
  const blockLines = (block: ContentBlock): string[] => {
    switch (block.kind) {
      case "text":
        return section("assistant", block.text);
      case "thinking":
        return section("thinking", block.text);
      case "tool_calls":
        return block.toolCalls.flatMap(callLines);
      case "sub_agent":
      case "background_agent":
        return block.agents.flatMap((agent) =>
          section(
            details(`sub-agent ${agent.agentId}`, agent.name, agent.status),
            agent.resultText ?? "(no report)",
          ),
        );
      case "plan_mode":
        return section(`plan (${block.status})`, block.plan || block.toolCalls[0]?.result);
      case "agent_message":
        return section(`message from ${block.sender}`, block.body);
      case "hook_event":
        return [
          "",
          style.dim(`hooks: ${[...new Set(block.events.map((event) => event.eventName))].join(", ")}`),
        ];
      case "attachment":
        return section(`attached ${block.path}`, block.content);
      default:
        return section(block.kind.replace("_", " "), block.content);
    }
  };
  const heading = details(
    style.bold(
      `Turn ${turn.turnIndex} of ${turn.agentId ? `sub-agent ${turn.agentId} in ` : ""}${turn.sessionId}`,
    ),
    localTime(turn.timestamp),
    turn.model,
    turn.inherited && "inherited",
    turn.abandoned && style.warning("abandoned"),
  );
  const body = [
    ...section("the record that matched", turn.record),
    ...section("summary of earlier turns", turn.compactionSummary),
    ...section(turn.agentId ? "task" : "user", turn.userMessage),
    ...turn.contentBlocks.flatMap(blockLines),
  ];
  return recalled(display, heading, body, ["The whole session", shellWord(turn.sessionId)]);
}

function toolCallLines(call: ToolCall, style: Style, isWanted: boolean, isFull: boolean): string[] {
  const shorten = (text: string, wasCut: boolean) => {
    const shown = isFull || isWanted ? text : clipped(text, TOOL_CHARACTERS);
    return wasCut || shown !== text ? `${shown}\n[cut: --full shows all]` : shown;
  };
  const input = Object.entries(call.input).map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text.includes("\n") ? `${name}:\n${indented(text, 2)}` : `${name}: ${text}`;
  });
  return [
    "",
    details(
      style.bold(`tool ${call.name}`.trim()),
      call.isError && style.warning("failed"),
      isWanted && style.match("the hit"),
    ),
    ...(input.length > 0 ? [indented(shorten(input.join("\n"), false), 2)] : []),
    ...(call.result ? [style.dim("  result:"), indented(shorten(call.result, call.resultTruncated), 4)] : []),
  ];
}
