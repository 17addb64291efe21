import type { Location, Part } from "@backtrail/schema";
import type { PartRecord } from "@backtrail/store";

/** A line of a stream, for records that have no id. */
interface LineAddress {
  role: string;
  generation: number;
  line: number;
}

export function lineAnchor({ role, generation, line }: LineAddress): string {
  return `${role}.g${generation}.l${line}`;
}

export function parseLineAnchor(anchor: string): LineAddress | null {
  const [, role, generation, line] = /^(.+)\.g(\d+)\.l(\d+)$/.exec(anchor) ?? [];
  return role ? { role, generation: Number(generation), line: Number(line) } : null;
}

export function anchorOf(record: PartRecord): string {
  return record.recordId ?? lineAnchor(record);
}

/** @param part - Null when it cannot be read. The location then names its turn. */
export function locationOf(record: Pick<PartRecord, "agentId" | "turn">, part: Part | null): Location {
  const at = (field: Location["field"], callId: string | null = null) => ({
    agentId: record.agentId,
    turn: record.turn,
    field,
    callId,
  });
  switch (part?.type) {
    case undefined:
    case "hook":
      return at(null);
    case "plan":
      if (part.callId) return at("toolInput", part.callId);
      return at(part.isApproved ? "userMessage" : "assistantMessage");
    case "reply":
      return at("assistantMessage");
    case "thinking":
      return at("thinking");
    case "summary":
      return at(part.form === "compaction" ? "compactionSummary" : "assistantMessage");
    case "toolCall":
      return part.callId ? at("toolInput", part.callId) : at(null);
    case "toolResult":
      return part.callId ? at("toolResult", part.callId) : at(null);
    default:
      // All else reaches the model on the user's side of the conversation.
      return at("userMessage");
  }
}
