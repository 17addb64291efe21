import type { Part } from "@backtrail/schema";

/** Kinds of hit. A part's flags hold its kind's position here. */
export const KINDS = [
  "prompt",
  "reply",
  "thinking",
  "summary",
  "event",
  "wiki",
  "toolInput",
  "toolResult",
] as const;
/** A kind of hit. */
export type Kind = (typeof KINDS)[number];

/** Kinds from here on are tool traffic, whose typical length is many times that of talk. */
export const FIRST_TOOL_KIND = KINDS.indexOf("toolInput");

export const Flag = {
  kind: 7,
  abandoned: 8,
  /** Set on what a search may return: not on copies, hook output or removed parts. */
  visible: 16,
  /** Never visible, whatever its family. */
  unsearchable: 32,
} as const;

const KIND_OF_PART: Readonly<Record<Part["type"], Kind>> = {
  prompt: "prompt",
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

export function kindOf(part: Part): number {
  return KINDS.indexOf(KIND_OF_PART[part.type]);
}
