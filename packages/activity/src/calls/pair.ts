import type { Action, Part } from "@backtrail/schema";
import { actionsOf } from "./actions.js";
import type { ToolCallPart, ToolResultPart } from "./input.js";

/** A tool call, with its result and what it did. */
export interface ToolUse<P extends Part = Part> {
  /** The call's place among the parts, from 0. */
  position: number;
  /** The part that made the call. */
  call: P & ToolCallPart;
  /** Absent when the call was interrupted, or is still running. */
  result?: P & ToolResultPart;
  /** See {@link actionsOf}. */
  actions: Action[];
}

/**
 * Pairs each tool call with the result of the same `callId`, in the order of the calls. Where a client reported
 * several results for one call, the last counts.
 */
export function toolUsesOf<P extends Part>(parts: readonly P[]): ToolUse<P>[] {
  const results = new Map<string, P & ToolResultPart>();
  for (const part of parts) if (isResult(part)) results.set(part.callId, part);
  // A commit can be reported twice: to a command, and to the script that ran it.
  const commits = new Set<string>();
  const isNew = (action: Action) =>
    action.type !== "commit" || (!commits.has(action.sha) && commits.add(action.sha));
  return parts.flatMap((call, position) => {
    if (!isCall(call)) return [];
    const result = results.get(call.callId);
    return { position, call, result, actions: actionsOf(call, result).filter(isNew) };
  });
}

const isCall = <P extends Part>(part: P): part is P & ToolCallPart => part.type === "toolCall";
const isResult = <P extends Part>(part: P): part is P & ToolResultPart => part.type === "toolResult";
