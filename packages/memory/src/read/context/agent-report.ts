import type { TurnRecord } from "@backtrail/store";
import type { TimedPart } from "./timed-part.js";

/** The one turn of a sub-agent of which only its caller's transcript tells. */
export function turnWithoutRecords(agentId: string): TurnRecord {
  const marks = { inherited: false, abandoned: false, forgotten: false, compacted: false };
  const unknown = { prompt: null, startedAt: null, model: null, durationMs: null };
  return { agentId, number: 0, ...marks, ...unknown, tokens: {}, rows: [] };
}

/**
 * A turn of a sub-agent, with the task and the report that it lacks taken from its caller. They are added only for
 * reading, since a search already finds them in the call and its result.
 *
 * @param caller - The parts of the caller's whole thread.
 * @param started - The call that started the sub-agent, and whether that returned before the work was done.
 */
export function withTaskAndReport(
  parts: readonly TimedPart[],
  caller: readonly TimedPart[],
  started: { agentId: string; callId?: string; isBackground?: boolean },
): TimedPart[] {
  const given = parts.find((part) => part.type === "prompt")?.text;
  const calls = caller.flatMap((part) => {
    if (part.type !== "toolCall") return [];
    const task = part.input.prompt ?? part.input.message;
    return typeof task === "string"
      ? { callId: part.callId, task: task.trim(), timestamp: part.timestamp }
      : [];
  });
  // A later call that resumes the sub-agent is known by its task.
  const fitting = calls.filter(({ task }) => given === undefined || task === given);
  const call =
    fitting.find(({ callId }) => callId === started.callId) ?? (given === undefined ? undefined : fitting[0]);
  if (!call) return [...parts];
  const answers = caller.filter(
    (part) =>
      ("callId" in part && part.callId === call.callId) ||
      ("taskId" in part && part.taskId === started.agentId),
  );
  const report = answers.find(
    (part) => part.type === "notification" || (part.type === "toolResult" && !started.isBackground),
  );
  const task: TimedPart = { type: "prompt", text: call.task, author: "agent", timestamp: call.timestamp };
  return [
    ...(given === undefined ? [task] : []),
    ...parts,
    ...(report && parts.at(-1)?.type !== "reply"
      ? [{ type: "reply" as const, text: report.text, timestamp: report.timestamp }]
      : []),
  ];
}
