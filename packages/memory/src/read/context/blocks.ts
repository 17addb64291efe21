import { actionsOf, plansOf, toolUsesOf } from "@backtrail/activity";
import { cut } from "@backtrail/ranking";
import type { Conversation } from "./conversation.js";
import type { ContentBlock } from "./schemas.js";
import type { TimedPart } from "./timed-part.js";

type Of<Type> = Extract<TimedPart, { type: Type }>;
type ToolCall = Extract<ContentBlock, { kind: "tool_calls" }>["toolCalls"][number];

const RESULT_CHARACTERS = 10_000;
/** For the result that a ref names, since its hit may lie anywhere in it. */
const NAMED_RESULT_CHARACTERS = 100_000;

/** How much of a turn to show. */
export interface Extent {
  full: boolean;
  /** The call whose result was asked for. */
  callId?: string | null;
  /** The positions of the parts that a ref names. */
  named?: readonly number[];
  /** Gives each block its address. */
  refOf?(part: TimedPart): string;
}

/** A turn's steps in order. Its opening prompt and its compaction summary are fields of their own. */
export function blocksOf(
  conversation: Conversation,
  parts: readonly TimedPart[],
  { full, callId, named, refOf }: Extent,
): ContentBlock[] {
  const limit = full ? Infinity : RESULT_CHARACTERS;
  const limitOf = (part: { callId: string }) =>
    part.callId === callId ? Math.max(limit, NAMED_RESULT_CHARACTERS) : limit;
  const uses = new Map(toolUsesOf(parts).map((use) => [use.position, use]));
  const called = new Set(Array.from(uses.values(), ({ call }) => call.callId));
  const useOf = (id: string | undefined) => [...uses.values()].find(({ call }) => call.callId === id);
  const plans = plansOf(parts);
  const blocks = parts.map((part, position): ContentBlock[] => {
    const { timestamp, text } = part;
    switch (part.type) {
      case "prompt":
        // A ref to a result also names what the user said in it.
        return promptBlocks(part, useOf(part.callId)?.call.name ?? null).map((block) =>
          callId && part.callId === callId ? { ...block, named: true } : block,
        );
      case "plan": {
        const use = useOf(part.callId);
        return [
          {
            kind: "plan_mode",
            timestamp,
            plan: text,
            heading: part.heading,
            sections: part.sections.flatMap(({ heading }) =>
              heading && heading !== part.heading ? heading : [],
            ),
            planFilePath: stringOrNull(use?.call.input.planFilePath),
            status: plans.find((each) => each.position === position)?.status ?? "pending",
            toolCalls: use ? [toolCallOf(use.call, use.result, limitOf(use.call))] : [],
          },
        ];
      }
      case "interruption":
        return [{ kind: "interruption", timestamp }];
      case "summary":
        return part.form === "recap" ? [{ kind: "recap", timestamp, content: text }] : [];
      case "reply":
        return [{ kind: "text", timestamp, text }];
      case "thinking":
        return [{ kind: "thinking", timestamp, text }];
      case "toolCall":
        if (plans.some(({ plan }) => plan.callId === part.callId)) return [];
        return callBlocks(conversation, part, uses.get(position)?.result, limitOf(part));
      case "toolResult": {
        if (called.has(part.callId)) return [];
        // This result's call was made in an earlier turn, so a stand-in for the call is made.
        const call = {
          type: "toolCall",
          text: "",
          callId: part.callId,
          name: "",
          input: {},
          timestamp,
        } as const;
        return [{ kind: "tool_calls", timestamp, toolCalls: [toolCallOf(call, part, limitOf(part))] }];
      }
      case "agentMessage":
        return [
          {
            kind: "agent_message",
            timestamp,
            sender: part.sender,
            body: text,
            reply: replyTo(part, parts.slice(position)),
          },
        ];
      case "notification":
        return [{ kind: "task_notification", timestamp, content: text }];
      case "commandOutput":
        return [{ kind: "local_command", timestamp, content: cut(text, limit) }];
      case "attachment":
        return [{ kind: "attachment", timestamp, path: part.path, content: cut(text, limit) }];
      default: {
        const { type, text: _, anchor, ...event } = part;
        return [
          {
            kind: "hook_event",
            timestamp,
            events: [{ ...event, ...(text && { output: cut(text, limit) }) }],
          },
        ];
      }
    }
  });
  for (const block of named?.flatMap((position) => blocks[position] ?? []) ?? []) block.named = true;
  parts.forEach((part, position) => {
    if (!refOf || part.type === "toolCall" || part.type === "toolResult") return;
    for (const block of blocks[position] ?? []) block.ref = refOf(part);
  });
  return joinNeighbours(blocks.flat());
}

function promptBlocks(
  { form, question, timestamp, text: content }: Of<"prompt">,
  toolName: string | null,
): ContentBlock[] {
  if (question)
    return [{ kind: "answer", timestamp, content, question: question.text, options: question.options }];
  if (form === "feedback") return [{ kind: "feedback", timestamp, content, toolName }];
  return form === "queued" ? [{ kind: "queued_prompt", timestamp, content }] : [];
}

function toolCallOf(call: Of<"toolCall">, result: Of<"toolResult"> | undefined, limit: number): ToolCall {
  return {
    id: call.callId,
    name: call.name,
    input: call.input,
    ...(call.meaning && { meaning: call.meaning }),
    result: result && (result.text || !result.isOutcomeUnknown) ? cut(result.text, limit) : null,
    resultTruncated: (result?.text.length ?? 0) > limit,
    isError: result?.isError ?? false,
    ...(result?.isRejected && { isRejected: true }),
    actions: actionsOf(call, result),
  };
}

function callBlocks(
  conversation: Conversation,
  call: Of<"toolCall">,
  result: Of<"toolResult"> | undefined,
  limit: number,
): ContentBlock[] {
  const { timestamp, input } = call;
  const toolCalls = [toolCallOf(call, result, limit)];
  const started = conversation.agentsStartedBy(call.callId).map((agentId): ContentBlock => {
    const agent = conversation.describeAgent(agentId);
    const report =
      conversation.agentParts(agentId).findLast((part) => part.type === "reply")?.text ?? result?.text;
    const prompt = stringOrNull(input.prompt) ?? stringOrNull(input.message);
    const agents = [{ ...agent, prompt, resultText: report === undefined ? null : cut(report, limit) }];
    return { kind: agent.isBackground ? "background_agent" : "sub_agent", timestamp, agents };
  });
  return [{ kind: "tool_calls", timestamp, toolCalls }, ...started];
}

function replyTo(
  { sender }: Of<"agentMessage">,
  later: readonly TimedPart[],
): { summary: string; timestamp: string | null } | null {
  for (const part of later) {
    if (
      part.type !== "toolCall" ||
      part.name !== "SendMessage" ||
      (part.input.to ?? part.input.recipient) !== sender
    )
      continue;
    return {
      summary: stringOrNull(part.input.summary) ?? stringOrNull(part.input.message) ?? "",
      timestamp: part.timestamp,
    };
  }
  return null;
}

function joinNeighbours(blocks: ContentBlock[]): ContentBlock[] {
  const joined: ContentBlock[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (block.kind === "tool_calls" && last?.kind === "tool_calls") last.toolCalls.push(...block.toolCalls);
    else if (block.kind === "hook_event" && last?.kind === "hook_event") last.events.push(...block.events);
    else joined.push(block);
  }
  return joined;
}

function stringOrNull(value: unknown): string | null {
  return typeof value === "string" ? value : null;
}
