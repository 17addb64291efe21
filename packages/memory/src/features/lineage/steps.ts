import type { SessionRecord } from "@backtrail/store";
import type { View } from "../../core/workspace.js";
import type { Conversation } from "../../read/context/conversation.js";
import { lineOf } from "../../read/context/conversation.js";
import type { TimedPart } from "../../read/context/timed-part.js";

/** A part, with its place. */
export interface PlacedPart {
  part: TimedPart;
  /** Equal for its copies in forks. */
  key: number;
  /** The session whose turn numbers these are. */
  sessionId: string;
  agentId: string | null;
  turn: number;
  inherited: boolean;
  /** What the sub-agents did that this call started. */
  delegated: PlacedPart[];
}

/** A session's main thread as it stands: with what it inherited, and without what rewinds left behind. */
export function stepsOf(view: View, session: SessionRecord): PlacedPart[] {
  const started = new Set<string>();
  const thread = (conversation: Conversation, agentId: string | null): PlacedPart[] =>
    conversation.turns(agentId).flatMap((turn) => {
      if (turn.abandoned) return [];
      const records = view.snapshot.turns.parts(turn).filter((record) => record.spilledCallId === null);
      return conversation.parts(turn).map((part, position) => ({
        part,
        key: records[position]?.key ?? 0,
        sessionId: conversation.session.sessionId,
        agentId,
        turn: turn.number,
        inherited: turn.inherited,
        delegated: part.type === "toolCall" ? delegatedBy(part.callId) : [],
      }));
    });
  const line = lineOf(view, session);
  const delegatedBy = (callId: string) =>
    line.flatMap((conversation) =>
      conversation.agentsStartedBy(callId).flatMap((agentId) => {
        if (started.has(agentId) || !conversation.agentIds().includes(agentId)) return [];
        started.add(agentId);
        return thread(conversation, agentId);
      }),
    );
  return thread(line[0], null);
}

/**
 * How many steps of each thread come before the two part. An equal key shows a copy only where one of them
 * inherited it: Codex's keys follow from the words alone.
 */
export function sharedStart(a: readonly PlacedPart[], b: readonly PlacedPart[]): [inA: number, inB: number] {
  const length = (own: readonly PlacedPart[], others: readonly PlacedPart[]) => {
    const byKey = new Map(others.map((step) => [step.key, step]));
    return (
      own.findLastIndex(({ key, inherited }) => byKey.has(key) && (inherited || byKey.get(key)?.inherited)) +
      1
    );
  };
  return [length(a, b), length(b, a)];
}

/** These steps, each followed by those of the sub-agents that it started. */
export function withDelegated(steps: readonly PlacedPart[]): PlacedPart[] {
  return steps.flatMap((step) => [step, ...withDelegated(step.delegated)]);
}
