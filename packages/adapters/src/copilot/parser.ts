import { hash } from "@backtrail/schema";
import { arrayOf, countOf, isObject, numberOf, objectOf, stringOf, timeOf } from "../parsing/fields.js";
import { partKey } from "../parsing/hash.js";
import { ResumableParser } from "../parsing/parser.js";
import { placementOf, type Thread } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeCopilot } from "./decode.js";
import { noteReply, type Totals, takeTotals, usageOf } from "./usage.js";

interface CopilotState {
  /** Past the event that says this session was forked. */
  own: boolean;
  /** Pairs of a `task` call's id and the sub-agent that it started. */
  agents: [callId: string, agentId: string][];
  usageRecordsSeen: boolean;
  totals: Totals;
  /** A hash of the last thought, which one event can carry and the next repeat. */
  lastThought: number;
}

/** Events that hold nothing to show, or only repeat others. */
const QUIET =
  /^(?:(?:hook|model|permission|skill)\.|subagent\.(?!started|completed|failed)|system\.message$|assistant\.(?:turn_start|intent|usage|\w+_delta)$|tool\.execution_(?:partial_result|progress)$|session\.(?:auto_mode_resolved|compaction_start|idle|mode_changed|plan_changed|task_complete|truncation|usage_checkpoint|usage_info|warning|workspace_file_changed)$)/;
/** Events about settings, timers, routing among models and the client's own screen. */
const BOOKKEEPING =
  /^(?:external_tool\.|tool_search\.|assistant\.fusion_phase_|session\.(?:canvas\.|fusion_|schedule_(?:cancelled|rearmed)$|(?:autopilot_objective|permissions|remote_steerable|session_limits)_changed$|(?:binary_asset|completion_receipt|mode_notice_delivered|model_deselected|permission_recovery)$))/;

/** Follows a Copilot CLI event log, whose sub-agents are interleaved with the main thread. */
export class CopilotParser extends ResumableParser<CopilotState> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, {
      own: false,
      agents: [],
      usageRecordsSeen: false,
      totals: { last: [], replied: [] },
      lastThought: 0,
    });
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, state } = this;
    const type = stringOf(record.type) ?? "";
    if (QUIET.test(type) || BOOKKEEPING.test(type)) return;
    if (!isObject(record.data) && type !== "abort") {
      timeline.unknown(/^(?:user|assistant|tool|session)\./.test(type) ? undefined : record.type);
      return;
    }
    const data = objectOf(record.data);
    const thread = this.#threadOf(record, data, type);
    timeline.at(record.timestamp);
    timeline.own = state.own;
    if (type === "assistant.message") timeline.model(thread, stringOf(data.model));
    else if (type === "session.compaction_complete") timeline.compacting(thread, data.trigger);

    const id = stringOf(record.id);
    const idHash = id
      ? hash(0, id)
      : this.ledger.claim(hash(0, `${this.stream.sessionId} ${stringOf(record.timestamp)}`));
    decodeCopilot(record).forEach((part, slot) => {
      const key = partKey(idHash, slot, part.text);
      if (this.ledger.set(key, 0) !== undefined) return;
      const thought = part.type === "thinking" ? hash(0, part.text) : 0;
      if (thought !== 0 && thought === state.lastThought) return;
      if (part.type !== "reply") state.lastThought = thought;
      timeline.part(
        thread,
        part,
        slot,
        id ?? null,
        key,
        part.type === "agentMessage" ? "opens" : placementOf(part),
      );
      if (part.type === "toolResult" || (part.type === "prompt" && !part.form))
        timeline.status(thread, "processing");
    });
    // Forks keep timestamps, so adding one only parts sessions that were written with the same ids.
    this.#readEvent(type, data, thread, () => hash(idHash, `usage ${stringOf(record.timestamp)}`));
  }

  #readEvent(type: string, data: TranscriptRecord, thread: Thread, usageKey: () => number): void {
    const { timeline, state } = this;
    switch (type) {
      case "session.start":
      case "session.resume":
      case "session.context_changed":
        this.#readContext(data);
        break;
      case "session.model_change":
        timeline.model(thread, stringOf(data.newModel));
        break;
      case "session.title_changed":
        timeline.facts(thread, { title: stringOf(data.title) });
        break;
      case "session.info":
        if (data.infoType === "fork") this.#readFork(stringOf(data.message) ?? "");
        break;
      case "assistant.message":
        timeline.status(thread, arrayOf(data.toolRequests).length > 0 ? "tool_use" : "thinking");
        if (state.usageRecordsSeen || countOf(data.outputTokens) === 0) break;
        noteReply(state.totals, thread.model ?? "", countOf(data.outputTokens));
        timeline.usage(thread, usageKey(), { output: countOf(data.outputTokens) });
        break;
      case "assistant.turn_end":
        if (thread.status === "thinking") timeline.status(thread, "completed");
        break;
      case "tool.execution_start":
        timeline.status(thread, "tool_use");
        break;
      case "abort":
      case "session.error":
        timeline.status(thread, "idle");
        break;
      case "session.usage_record":
        state.usageRecordsSeen = true;
        timeline.usage(thread, usageKey(), usageOf(data.usage));
        break;
      case "session.compaction_complete":
        timeline.usage(thread, usageKey(), { ...usageOf(data.compactionTokensUsed), context: undefined });
        break;
      case "session.shutdown":
        if (state.usageRecordsSeen) break;
        for (const usage of takeTotals(state.totals, objectOf(data.modelMetrics)))
          timeline.usage(this.home, hash(usageKey(), usage.model ?? ""), usage);
        break;
      case "subagent.started":
        timeline.facts(thread, {
          agentName: stringOf(data.agentDisplayName ?? data.agentName),
          agentType: stringOf(data.agentType ?? data.agentName),
          description: stringOf(data.agentDescription),
          isBackground: data.executionMode === undefined ? undefined : data.executionMode === "background",
        });
        break;
      case "subagent.completed":
      case "subagent.failed":
        timeline.facts(thread, {
          agentStatus: type.slice("subagent.".length),
          durationMs: numberOf(data.durationMs),
        });
        break;
      case "user.message":
      case "assistant.reasoning":
      case "tool.user_requested":
      case "tool.execution_complete":
      case "system.notification":
      case "session.handoff":
      case "session.context_cleared":
      case "session.schedule_created":
        break;
      default:
        timeline.unknown(stringOf(type));
    }
  }

  /** Old logs mark a sub-agent's events only with the call that started it. */
  #threadOf(record: TranscriptRecord, data: TranscriptRecord, type: string): Thread {
    const { timeline } = this;
    const { agents } = this.state;
    const callId = stringOf(type.startsWith("subagent.") ? data.toolCallId : data.parentToolCallId);
    const known = callId === undefined ? undefined : agents.findLast(([id]) => id === callId)?.[1];
    const agentId = stringOf(record.agentId) ?? known ?? callId;
    if (agentId === undefined) return this.home;
    const thread = timeline.thread(agentId);
    if (callId !== undefined && thread.reported.parentToolCallId === undefined) {
      agents.push([callId, agentId]);
      timeline.facts(thread, { parentToolCallId: callId });
    }
    return thread;
  }

  #readContext(data: TranscriptRecord): void {
    const { timeline, home } = this;
    const context = isObject(data.context) ? data.context : data;
    if (home.reported.cwd === undefined) {
      const host =
        stringOf(context.repositoryHost) ?? (context.hostType === "github" ? "github.com" : undefined);
      const repository = stringOf(context.repository);
      timeline.facts(home, {
        cwd: stringOf(context.cwd),
        remote: host && repository && `https://${host}/${repository}`,
      });
    }
    timeline.createdAt(home, timeOf(data.startTime) ?? timeline.state.timestamp ?? undefined);
    timeline.branch(home, stringOf(context.branch));
    timeline.model(home, stringOf(data.selectedModel));
  }

  /** A fork of a fork holds its parent's notice too. Ours ends with our own id. */
  #readFork(message: string): void {
    if (
      !message.startsWith("Forked from") ||
      !message.slice(-this.stream.sessionId.length - 3).includes(this.stream.sessionId)
    )
      return;
    const parent = /([\w-]{1,64})\)? as /.exec(message.replace(/^Forked from ".*?" \(/s, ""))?.[1];
    this.state.own = true;
    this.timeline.facts(this.home, { forkedFrom: parent });
  }
}
