import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { arrayOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import { remember, take } from "../parsing/parser.js";
import type { PartOf } from "../parsing/parts.js";
import { contentText, tagContent } from "../parsing/text.js";
import type { Thread, Timeline } from "../parsing/timeline.js";
import type { TranscriptRecord } from "../stream.js";
import type { TokenCounter } from "./usage.js";

/** A call that starts a sub-agent and has no result yet. */
export interface Spawn {
  callId: string;
  /** A hash of the task, by which old clients' inline sub-agents are matched to their call. */
  task: number;
  agentId: string | null;
}

/** A sub-agent's report that waits in the queue, and has been emitted under `key`. */
export interface QueuedReport {
  key: number;
  digest: number;
}

/** Links sub-agents to the calls that started them, from what the caller's file says. */
export class SubagentLinks {
  readonly #timeline: Timeline;
  readonly #spawns: Spawn[];
  readonly #reports: QueuedReport[];
  readonly #tokens: TokenCounter;

  constructor(
    timeline: Timeline,
    { spawns, reports }: { spawns: Spawn[]; reports: QueuedReport[] },
    tokens: TokenCounter,
  ) {
    this.#timeline = timeline;
    this.#spawns = spawns;
    this.#reports = reports;
    this.#tokens = tokens;
  }

  observe(caller: Thread, part: Part, record: TranscriptRecord): void {
    if (part.type === "toolCall") {
      if (part.name !== "Agent" && part.name !== "Task") return;
      const task = hash(0, stringOf(part.input.prompt)?.trim() ?? "");
      remember(this.#spawns, { callId: part.callId, task, agentId: null });
    } else if (part.type === "toolResult") this.#returned(caller, part, record);
    else if (part.type === "notification") {
      const digest = hash(0, part.text);
      const queued = take(this.#reports, (each) => each.digest === digest);
      if (queued) this.#timeline.retract(queued.key);
      this.#notified(record);
    }
  }

  /** A session may end before a queued report is delivered, so it is emitted at once and retracted on delivery. */
  queueReport(caller: Thread, report: PartOf<"notification">, key: number): void {
    if (report.taskId === undefined || !this.#timeline.has(report.taskId)) return;
    this.#timeline.part(caller, report, 0, null, key, "aside");
    remember(this.#reports, { key, digest: hash(0, report.text) });
  }

  /** Links a sub-agent to the call whose progress relays its records. */
  relay(agent: Thread, callId: string | undefined, caller: Thread): void {
    if (agent.reported.parentToolCallId !== undefined) return;
    this.#timeline.facts(agent, { parentToolCallId: callId, parentAgentId: caller.agentId ?? undefined });
    const spawn = this.#spawns.find((each) => each.callId === callId);
    if (spawn) spawn.agentId = agent.agentId;
  }

  /** Links an inline sub-agent to the call that gave it this task. */
  adopt(agent: Thread, task: string): void {
    if (agent.reported.parentToolCallId !== undefined) return;
    const digest = hash(0, task);
    const spawn = this.#spawns.find((each) => each.agentId === null && each.task === digest);
    if (!spawn) return;
    spawn.agentId = agent.agentId;
    this.#timeline.facts(agent, { parentToolCallId: spawn.callId });
  }

  #returned(caller: Thread, result: PartOf<"toolResult">, record: TranscriptRecord): void {
    const detail = objectOf(record.toolUseResult);
    const spawn =
      this.#spawns.length > 0 ? take(this.#spawns, ({ callId }) => callId === result.callId) : undefined;
    if (!spawn && (detail.agentId === undefined || detail.status === undefined)) return;
    const agentId =
      spawn?.agentId ?? stringOf(detail.agentId ?? detail.agent_id) ?? namedAgent(record, result.callId);
    if (agentId === undefined) return;
    const agent = this.#timeline.thread(agentId);
    // A later call that resumes the agent did not start it.
    if (agent.reported.parentToolCallId === undefined) {
      this.#timeline.facts(agent, {
        parentToolCallId: result.callId,
        parentAgentId: caller.agentId ?? undefined,
      });
    }
    const agentStatus = stringOf(detail.status) ?? (result.isError ? "failed" : "completed");
    this.#timeline.facts(agent, {
      agentStatus,
      isBackground: agentStatus === "async_launched" || agentStatus === "teammate_spawned",
      agentType: stringOf(detail.agentType ?? detail.agent_type),
      agentName: stringOf(detail.name),
      description: stringOf(detail.description),
      teamName: stringOf(detail.team_name),
      durationMs: numberOf(detail.totalDurationMs),
    });
    this.#tokens.countReport(agent, result.callId, detail);
  }

  #notified(record: TranscriptRecord): void {
    const text = contentText(objectOf(record.message).content ?? objectOf(record.attachment).prompt);
    const taskId = tagContent(text, "task-id");
    // Background shell commands report in the same way.
    if (taskId === undefined || !this.#timeline.has(taskId)) return;
    this.#timeline.facts(this.#timeline.thread(taskId), {
      agentStatus: tagContent(text, "status"),
      durationMs: numberOf(Number(tagContent(text, "duration_ms"))),
    });
  }
}

/** The id at the end of a sub-agent's report, for records without a `toolUseResult`. */
function namedAgent(record: TranscriptRecord, callId: string): string | undefined {
  const blocks = arrayOf(objectOf(record.message).content).map(objectOf);
  const text = contentText(blocks.find((block) => block.tool_use_id === callId)?.content);
  return [...text.matchAll(/^agentId: ([\w-]+)/gm)].at(-1)?.[1];
}
