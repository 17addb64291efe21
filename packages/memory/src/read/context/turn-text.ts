import { clipped } from "@backtrail/ranking";
import { parseLocation } from "@backtrail/schema";
import { abridged, details, indented, localTime } from "../../core/text/format.js";
import type { Display, Emphasis, Passage } from "../../core/text/passage.js";
import { contextText } from "../../core/text/tokens.js";
import type { ContentBlock, TurnDetail } from "./schemas.js";

type ToolCall = Extract<ContentBlock, { kind: "tool_calls" }>["toolCalls"][number];

/** A turn can hold eighty tool calls. All but the one that was asked for share this much. */
const TURN_CHARACTERS = 16_000;
const TOOL_CHARACTERS = { least: 200, most: 1200 };

export function turnPassage(turn: TurnDetail, { style, option }: Display, isFull: boolean): Passage {
  const wanted = parseLocation(turn.location ?? "")?.callId;
  const section = (label: string, text: string | null | undefined) =>
    text ? ["", style.bold(label), indented(text, 2)] : [];
  const calls = turn.contentBlocks.flatMap((block) => (block.kind === "tool_calls" ? block.toolCalls : []));
  const share = Math.floor(TURN_CHARACTERS / calls.length);
  const length = isFull ? Infinity : Math.min(Math.max(share, TOOL_CHARACTERS.least), TOOL_CHARACTERS.most);
  const isCut = calls.some(
    (call) =>
      call.resultTruncated ||
      (call.id !== wanted && Math.max(inputText(call).length, call.result?.length ?? 0) > length),
  );
  const callLines = (call: ToolCall) => toolCallLines(call, style, call.id === wanted, length);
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
      case "plan_mode": {
        const [call] = block.toolCalls;
        const isWanted = call !== undefined && call.id === wanted;
        return [
          ...section(`plan (${block.status})`, block.plan),
          ...section("result", isWanted ? call.result : null),
        ];
      }
      case "feedback":
        return section(block.toolName ? `user, on ${block.toolName}` : "user", block.content);
      case "answer":
        return [...section("asked", block.question), ...section("user", block.content)];
      case "interruption":
        return ["", style.warning("interrupted by the user")];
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
    turn.contextUsage && contextText(turn.contextUsage),
    turn.inherited && "inherited",
    turn.abandoned && style.warning("abandoned"),
  );
  const body = [
    ...section("the record that matched", turn.record),
    ...section("summary of earlier turns", turn.compactionSummary),
    ...section(turn.agentId ? "task" : "user", turn.userMessage),
    ...turn.contentBlocks.flatMap(blockLines),
    ...(isCut ? ["", style.dim(`Long tool text is cut. ${option("full")} shows all.`)] : []),
  ];
  return { heading, body, next: ["The whole session", turn.sessionId] };
}

function inputText({ input }: ToolCall): string {
  const fields = Object.entries(input).map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text.includes("\n") ? `${name}:\n${indented(text, 2)}` : `${name}: ${text}`;
  });
  return fields.join("\n");
}

function toolCallLines(call: ToolCall, style: Emphasis, isWanted: boolean, length: number): string[] {
  const shorten = (text: string) => (isWanted ? text : abridged(text, length));
  const input = shorten(inputText(call));
  // A result that arrives cut has no true end to show.
  const result = call.resultTruncated
    ? `${clipped(call.result ?? "", isWanted ? Infinity : length)}\n[the rest is cut]`
    : shorten(call.result ?? "");
  return [
    "",
    details(
      style.bold(`tool ${call.name}`.trim()),
      call.isError && style.warning("failed"),
      isWanted && style.match("the hit"),
    ),
    ...(input ? [indented(input, 2)] : []),
    ...(result ? [style.dim("  result:"), indented(result, 4)] : []),
  ];
}
