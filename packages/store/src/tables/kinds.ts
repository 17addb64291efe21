import type { Part } from "@backtrail/schema";

/** Kinds of hit. A part's flags hold its kind's position here. */
export const KINDS = [
  "prompt",
  "reply",
  "thinking",
  "summary",
  "event",
  "wiki",
  "plan",
  "task",
  "toolInput",
  "toolResult",
] as const;
/** A kind of hit. */
export type Kind = (typeof KINDS)[number];

/** Kinds from here on are tool traffic, whose typical length is many times that of talk. */
export const FIRST_TOOL_KIND = KINDS.indexOf("toolInput");

export const Flag = {
  kind: 15,
  abandoned: 16,
  /** Set on what a search may return: not on copies, hook output or removed parts. */
  visible: 32,
  /** Never visible, whatever its family. */
  unsearchable: 64,
  /** No copy and not removed. Unlike `visible` it needs no words, so a call without any still has its events. */
  own: 128,
} as const;

const KIND_OF_PART: Readonly<Record<Part["type"], Kind>> = {
  prompt: "prompt",
  plan: "plan",
  interruption: "prompt",
  reply: "reply",
  agentMessage: "reply",
  thinking: "thinking",
  summary: "summary",
  toolCall: "toolInput",
  toolResult: "toolResult",
  notification: "toolResult",
  commandOutput: "toolResult",
  attachment: "toolResult",
  hook: "toolResult",
};

/** @param agentId - Null on the main thread. Some clients record a sub-agent's task just as they do a person's prompt. */
export function kindOf(part: Part, agentId: string | null): number {
  const isTask = part.type === "prompt" && (part.author === "agent" || (agentId !== null && !part.form));
  return KINDS.indexOf(isTask ? "task" : KIND_OF_PART[part.type]);
}
