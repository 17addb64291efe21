import { clipped } from "@backtrail/ranking";
import { parseLocation } from "@backtrail/schema";
import { abridged, details, indented, localTime } from "../../core/text/format.js";
import type { Display, Emphasis, Passage } from "../../core/text/passage.js";
import { contextText } from "../../core/text/tokens.js";
import type { ContentBlock, TurnDetail } from "./schemas.js";

type ToolCall = Extract<ContentBlock, { kind: "tool_calls" }>["toolCalls"][number];

/** A turn can hold eighty tool calls. They share this much. */
const TURN_CHARACTERS = 16_000;
const TOOL_CHARACTERS = { least: 200, most: 1200 };

/** A whole turn, step by step. */
export function turnPassage(turn: TurnDetail, { style, option }: Display, isFull: boolean): Passage {
  const wanted = parseLocation(turn.location ?? "")?.callId;
  const calls = turn.contentBlocks.flatMap((block) => (block.kind === "tool_calls" ? block.toolCalls : []));
  const hasFeedback = turn.contentBlocks.some(({ kind }) => kind === "feedback");
  const share = Math.floor(TURN_CHARACTERS / calls.length);
  const length = isFull ? Infinity : Math.min(Math.max(share, TOOL_CHARACTERS.least), TOOL_CHARACTERS.most);
  const isCut = calls.some(
    (call) => call.resultTruncated || Math.max(inputText(call).length, call.result?.length ?? 0) > length,
  );
  return turnFrame(turn, style, [
    ...turn.contentBlocks.flatMap((block) => blockLines(block, style, { wanted, length, hasFeedback })),
    ...(isCut ? ["", style.dim(`Long tool text is cut. ${option("full")} shows all.`)] : []),
  ]);
}

/** The lines of a turn's steps, after its heading and its prompt. */
export function turnFrame(turn: TurnDetail, style: Emphasis, steps: readonly string[]): Passage {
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
    ...section(style, "the record that matched", turn.record),
    ...section(style, "summary of earlier turns", turn.compactionSummary),
    ...section(style, turn.agentId ? "task" : "user", turn.userMessage),
    ...steps,
  ];
  return { heading, body, next: ["The whole session", turn.sessionId] };
}

export function section(style: Emphasis, label: string, text: string | null | undefined): string[] {
  return text ? ["", style.bold(label), indented(text, 2)] : [];
}

/** The text of each tool call is cut to `length`, but for the one whose id is `wanted`. */
export function blockLines(
  block: ContentBlock,
  style: Emphasis,
  { wanted, length, hasFeedback }: { wanted?: string | null; length: number; hasFeedback?: boolean },
): string[] {
  switch (block.kind) {
    case "text":
      return section(style, "assistant", block.text);
    case "thinking":
      return section(style, "thinking", block.text);
    case "tool_calls":
      return block.toolCalls.flatMap((call) => toolCallLines(call, style, call.id === wanted, length));
    case "sub_agent":
    case "background_agent":
      return block.agents.flatMap((agent) =>
        section(
          style,
          details(`sub-agent ${agent.agentId}`, agent.name, agent.status),
          agent.resultText ?? "(no report)",
        ),
      );
    case "plan_mode": {
      const [call] = block.toolCalls;
      // A rejection in words that no adapter knows may still hold the user's reasons.
      const isWanted =
        call !== undefined && (call.id === wanted || (block.status === "rejected" && !hasFeedback));
      return [
        ...section(style, `plan (${block.status})`, block.plan),
        ...section(style, "result", isWanted ? call.result : null),
      ];
    }
    case "feedback":
      return section(style, block.toolName ? `user, on ${block.toolName}` : "user", block.content);
    case "answer":
      return [...section(style, "asked", block.question), ...section(style, "user", block.content)];
    case "interruption":
      return ["", style.warning("interrupted by the user")];
    case "agent_message":
      return section(style, `message from ${block.sender}`, block.body);
    case "hook_event":
      return [
        "",
        style.dim(`hooks: ${[...new Set(block.events.map((event) => event.eventName))].join(", ")}`),
      ];
    case "attachment":
      return section(style, `attached ${block.path}`, block.content);
    default:
      return section(style, block.kind.replace("_", " "), block.content);
  }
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
      call.isError && style.warning(call.isRejected ? "rejected" : "failed"),
      isWanted && style.match("the hit"),
    ),
    ...(input ? [indented(input, 2)] : []),
    ...(result ? [style.dim("  result:"), indented(result, 4)] : []),
  ];
}
