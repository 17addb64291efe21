import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { type Branches, parentOf, switchBranch } from "../parsing/branches.js";
import { numberOf, objectOf, stringOf } from "../parsing/fields.js";
import { partKey } from "../parsing/hash.js";
import { ResumableParser } from "../parsing/parser.js";
import { contentText } from "../parsing/text.js";
import { type Placement, placementOf, type Thread } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeClaude } from "./decode.js";
import { type OriginState, OriginTracker } from "./origin.js";
import { type PlanState, PlanTracker } from "./plans.js";
import { relayedRecords } from "./progress.js";
import { advance, deliveredBy, hold, type QueuedPrompt, settle } from "./queue.js";
import { type QueuedReport, type Spawn, SubagentLinks } from "./subagents.js";
import { type Reply, TokenCounter } from "./usage.js";

interface ClaudeState extends OriginState, PlanState {
  /** `floor` is the last turn before the latest compaction. Records that it kept point further back without a rewind. */
  branches: Branches & { floor: number };
  queue: QueuedPrompt[];
  spawns: Spawn[];
  reports: QueuedReport[];
  /** The ids of sub-agents whose lines are in this file. */
  inlineAgents: string[];
  /** Sub-agents that only warm a cache. */
  muted: (string | null)[];
  replies: Reply[];
  /** A hash of the id of the last caveat that an old client wrote before a command. */
  caveat: number | null;
}

/** The ledger maps each record's uuid to its turn plus one or, from this value up, to an inline sub-agent. */
const INLINE_AGENT = 2 ** 23;
/** In the ledger, a record that belongs to no turn. */
const NOWHERE = 2 ** 24 - 1;

const BOOKKEEPING = new Set(
  `agent-color agent-setting api-request api-request-blob api-request-route api-request-shape atis-latch
  call-started cost-state file-history-delta file-history-snapshot last-prompt mode permission-mode
  tools-used`.split(/\s+/),
);

/** Follows a Claude Code transcript or sub-agent file. */
export class ClaudeParser extends ResumableParser<ClaudeState> {
  readonly #links: SubagentLinks;
  readonly #origin: OriginTracker;
  readonly #plans: PlanTracker;
  readonly #tokens: TokenCounter;

  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, {
      branches: { parents: {}, floor: -1 },
      queue: [],
      spawns: [],
      reports: [],
      inlineAgents: [],
      muted: [],
      replies: [],
      foreignSession: null,
      parentSession: null,
      copying: false,
      caveat: null,
      proposal: null,
      planRequest: null,
    });
    this.#origin = new OriginTracker(this.timeline, this.state, stream.sessionId);
    this.#plans = new PlanTracker(this.timeline, this.state);
    this.#tokens = new TokenCounter(this.timeline, this.state.replies);
    this.#links = new SubagentLinks(this.timeline, this.state, this.#tokens);
  }

  protected read(record: TranscriptRecord): void {
    switch (record.type) {
      case "user":
      case "assistant":
      case "system":
      case "attachment":
        this.#readChained(record, decodeClaude(record));
        break;
      case "progress":
        this.#readProgress(record);
        break;
      case "queue-operation":
        this.#readQueueOperation(record);
        break;
      default:
        this.#readLabel(record);
    }
  }

  #readLabel(record: TranscriptRecord): void {
    const { timeline, home } = this;
    switch (record.type) {
      case "custom-title":
        timeline.facts(home, { customTitle: stringOf(record.customTitle) });
        break;
      case "ai-title":
        timeline.facts(home, { title: stringOf(record.aiTitle) });
        break;
      case "pr-link":
        for (const part of decodeClaude(record)) {
          // The client repeats this record, and only the first counts.
          const key = hash(0, `${this.stream.sessionId} ${part.text}`);
          if (this.ledger.set(key, NOWHERE) === undefined) timeline.part(home, part, 0, null, key, "aside");
        }
        break;
      case "agent-name":
        timeline.facts(home, { agentName: stringOf(record.agentName) });
        break;
      case "relocated":
        timeline.facts(home, { movedTo: stringOf(record.relocatedCwd) });
        break;
      case "worktree-state":
        timeline.facts(home, { repositoryRoot: stringOf(objectOf(record.worktreeSession).originalCwd) });
        break;
      case "summary":
        // Old clients wrote other sessions' titles here, so the record that it names must be one of ours.
        if (record.leafUuid === undefined || this.#placeOf(record.leafUuid) !== undefined) {
          timeline.facts(home, { title: stringOf(record.summary) });
        }
        break;
      default:
        if (!BOOKKEEPING.has(stringOf(record.type) ?? "")) timeline.unknown(record.type);
    }
    this.#origin.noteParent(home, record);
  }

  /** A queued prompt is emitted at once, as no other record may follow, and retracted when one carries it. */
  #readQueueOperation(record: TranscriptRecord): void {
    const { timeline, home } = this;
    const { queue } = this.state;
    const time = timeline.at(record.timestamp);
    timeline.createdAt(home, time);
    timeline.launchedIn(home, stringOf(record.cwd));
    const [part] = decodeClaude(record);
    const prompt = part?.type === "prompt" ? part : undefined;
    if (record.operation === "dequeue") advance(queue, "taken");
    else if (record.operation === "remove") advance(queue, "absorbed", part?.text);
    else if (prompt && record.operation === "enqueue") {
      const key = this.#keyWithoutId(record, prompt);
      timeline.part(home, prompt, 0, null, key, "aside");
      hold(queue, key, prompt.text, "waiting");
    } else if (part?.type === "notification" && record.operation === "enqueue") {
      this.#links.queueReport(home, part, this.#keyWithoutId(record, part));
    } else if (prompt && record.operation === "popAll") {
      for (const key of deliveredBy(queue, prompt)) timeline.retract(key);
    }
  }

  #readProgress(record: TranscriptRecord): void {
    // The record itself is only a link in the chain of parents.
    this.#readChained(record, []);
    const relayed = relayedRecords(record);
    // Some versions send all of the messages so far each time, and the known ones matter only for their slots.
    const lastNew = relayed.findLastIndex(({ uuid }) => this.#placeOf(uuid) === undefined);
    let firstSlot = 0;
    for (const each of relayed.slice(0, lastNew + 1)) {
      const parts = decodeClaude(each);
      if (this.#placeOf(each.uuid) === undefined) {
        const agent = this.#inlineThread(each);
        this.#links.relay(agent, stringOf(record.parentToolUseID), this.home);
        this.#readChained(each, parts, agent, firstSlot);
      }
      firstSlot += parts.length;
    }
  }

  /** @param firstSlot - Where its parts start among those of the record that holds it. */
  #readChained(
    record: TranscriptRecord,
    parts: Part[],
    thread = this.#threadOf(record),
    firstSlot = 0,
  ): void {
    const { timeline, home, state } = this;
    const uuid = stringOf(record.uuid);
    const idHash = uuid === undefined ? undefined : hash(0, uuid);
    if (state.muted.length > 0 && state.muted.includes(thread.agentId)) {
      if (idHash !== undefined) this.ledger.set(idHash, this.#placeIn(thread));
      return;
    }
    // A repeat moves its record to the live turn, so that what hangs from it is no rewind.
    const place = this.#placeIn(thread);
    if (idHash !== undefined && this.ledger.set(idHash, place) !== undefined) {
      if (record.type === "assistant") this.#tokens.countRow(thread, objectOf(record.message), undefined);
      return;
    }
    const [first] = parts;
    if (thread.turn < 0 && thread.agentId !== null && first?.type === "prompt") {
      if (first.text === "Warmup") {
        state.muted.push(thread.agentId);
        timeline.skip("warmup-agent");
        return;
      }
      this.#links.adopt(thread, first.text);
    }
    this.#describe(thread, record);

    const opens = record.type !== "attachment" && first !== undefined && opensTurn(first);
    if (opens && thread === home) this.#followBranch(record);
    if (!first && record.type === "user" && state.queue.length > 0) this.#withdrawGenerated(record);
    const firstKey = this.#emit(thread, record, parts, idHash, opens, firstSlot);
    if (record.type === "assistant") this.#noteReply(thread, record, firstKey);
    else if (record.type === "system") this.#noteSystem(thread, record);
    else if (record.type === "user" && !first && !hasContent(record)) timeline.skip("malformed-record");

    if (idHash === undefined || thread !== home) return;
    // After a rewind, a reminder or a hook can come first and be the new prompt's parent.
    const passive =
      (!first || placementOf(first) === "aside") && (record.type === "user" || record.type === "attachment");
    const settled = (passive ? this.#turnPlaceOf(record.parentUuid) : undefined) ?? this.#placeIn(thread);
    if (settled !== place) this.ledger.set(idHash, settled);
    if (record.type === "user") this.#noteCaveat(record, idHash, opens);
  }

  /** Old clients write one caveat and hang every later command from it, which only looks like a rewind. */
  #noteCaveat(record: TranscriptRecord, idHash: number, opens: boolean): void {
    const { state } = this;
    if (opens && state.caveat !== null) {
      this.ledger.set(state.caveat, NOWHERE);
      state.caveat = null;
    } else if (record.isMeta === true && stringOf(objectOf(record.message).content)?.startsWith("Caveat:")) {
      state.caveat = idHash;
    }
  }

  /** Returns the key of the first part. */
  #emit(
    thread: Thread,
    record: TranscriptRecord,
    parts: Part[],
    idHash: number | undefined,
    opens: boolean,
    firstSlot: number,
  ) {
    const { timeline } = this;
    const { queue } = this.state;
    let firstKey: number | undefined;
    let slot = 0;
    for (const part of parts) {
      const key = idHash === undefined ? this.#keyWithoutId(record, part) : partKey(idHash, slot, part.text);
      const placement: Placement = opens && slot === 0 ? "opens" : placementOf(part);
      if (part.type === "plan") this.#plans.notePlan(part.callId, key);
      else if (part.type === "prompt" && part.callId === undefined && thread === this.home) {
        for (const delivered of deliveredBy(queue, part)) timeline.retract(delivered);
        if (part.form === "queued") hold(queue, key, part.text, "absorbed");
        this.#plans.notePrompt(part.text, key);
      }
      if (placement === "summary" && thread === this.home) this.state.branches.floor = thread.turn;
      timeline.part(thread, part, firstSlot + slot++, stringOf(record.uuid) ?? null, key, placement);
      this.#links.observe(thread, part, record);
      if (part.type === "hook" && part.decision === "defer") timeline.status(thread, "deferred");
      else if (awaitsModel(part)) timeline.status(thread, "processing");
      firstKey ??= key;
    }
    return firstKey;
  }

  /** A scheduled prompt waits in the queue like a typed one. Only its delivery shows that nobody typed it. */
  #withdrawGenerated(record: TranscriptRecord): void {
    const text = contentText(objectOf(record.message).content).trim();
    for (const key of deliveredBy(this.state.queue, { text })) this.timeline.retract(key);
  }

  #keyWithoutId(record: TranscriptRecord, part: Part): number {
    const { sessionId, role } = this.stream;
    return this.ledger.claim(
      hash(hash(0, `${sessionId} ${role} ${stringOf(record.timestamp)}`), part.text, 256),
    );
  }

  #describe(thread: Thread, record: TranscriptRecord): void {
    const { timeline } = this;
    const time = timeline.at(record.timestamp);
    timeline.launchedIn(thread, stringOf(record.cwd));
    timeline.createdAt(thread, time);
    timeline.branch(thread, stringOf(record.gitBranch));
    if (thread.reported.slug === undefined && record.slug !== undefined) {
      timeline.facts(thread, { slug: stringOf(record.slug) });
    }
    if (thread.reported.teamName === undefined && record.teamName !== undefined) {
      timeline.facts(thread, { teamName: stringOf(record.teamName), agentName: stringOf(record.agentName) });
    }
    if (record.type === "assistant") {
      const model = stringOf(objectOf(record.message).model);
      if (model !== "<synthetic>") timeline.model(thread, model);
    }
    if (thread.agentId !== null) return;
    if (record.type === "user")
      timeline.facts(thread, { isHeadless: stringOf(record.entrypoint)?.startsWith("sdk") });
    this.#origin.noteParent(this.home, record);
    this.#origin.noteStart(thread, record, time);
  }

  #noteReply(thread: Thread, record: TranscriptRecord, firstKey: number | undefined): void {
    if (!hasContent(record)) {
      this.timeline.skip("malformed-record");
      return;
    }
    const message = objectOf(record.message);
    if (this.state.queue.length > 0) settle(this.state.queue);
    this.#plans.noteReply();
    this.#tokens.countRow(
      thread,
      message,
      firstKey ?? hash(0, `${this.stream.sessionId} ${stringOf(record.uuid)}`),
    );
    const reason = message.stop_reason;
    const status = reason === "tool_use" ? "tool_use" : reason === "end_turn" ? "completed" : "thinking";
    this.timeline.status(thread, record.isApiErrorMessage === true ? "idle" : status);
  }

  #noteSystem(thread: Thread, record: TranscriptRecord): void {
    const durationMs = record.subtype === "turn_duration" ? numberOf(record.durationMs) : undefined;
    if (durationMs !== undefined) this.timeline.update(thread, thread.turn, { durationMs });
    if (record.subtype === "terminal_reason") this.timeline.status(thread, "completed");
    if (record.subtype !== "compact_boundary") return;
    this.timeline.compacting(thread, objectOf(record.compactMetadata).trigger);
    if (thread === this.home) this.state.branches.floor = thread.turn;
  }

  /** A turn whose first record hangs from an earlier turn leaves those between behind. */
  #followBranch(record: TranscriptRecord): void {
    const { timeline, home } = this;
    const { branches } = this.state;
    const place = this.#turnPlaceOf(record.parentUuid);
    if (place === undefined || home.prelude !== null) return;
    const target = place - 1;
    if (target === home.turn || target < branches.floor) return;
    switchBranch(timeline, home, branches, target);
  }

  #placeOf(uuid: unknown): number | undefined {
    return typeof uuid === "string" ? this.ledger.get(hash(0, uuid)) : undefined;
  }

  #turnPlaceOf(uuid: unknown): number | undefined {
    const place = this.#placeOf(uuid);
    return place !== undefined && place < INLINE_AGENT ? place : undefined;
  }

  /** What precedes a turn's prompt counts as before the turn, so that rewinding that prompt is seen. */
  #placeIn(thread: Thread): number {
    if (thread !== this.home) return INLINE_AGENT + this.state.inlineAgents.lastIndexOf(thread.agentId ?? "");
    return (thread.prelude === null ? thread.turn : parentOf(this.state.branches, thread.turn)) + 1;
  }

  #threadOf(record: TranscriptRecord): Thread {
    return record.isSidechain === true && this.home.agentId === null ? this.#inlineThread(record) : this.home;
  }

  /** Old clients interleave sub-agents in the main file, each a chain of its own with no id. */
  #inlineThread(record: TranscriptRecord): Thread {
    const { inlineAgents } = this.state;
    const inherited = inlineAgents[(this.#placeOf(record.parentUuid) ?? 0) - INLINE_AGENT];
    const starts = record.type === "user" && typeof record.parentUuid !== "string";
    const agentId =
      stringOf(record.agentId) ??
      inherited ??
      (starts ? undefined : inlineAgents.at(-1)) ??
      `inline-${hash(0, stringOf(record.uuid) ?? String(inlineAgents.length)).toString(36)}`;
    if (inlineAgents.lastIndexOf(agentId) < 0) inlineAgents.push(agentId);
    return this.timeline.thread(agentId);
  }
}

function hasContent(record: TranscriptRecord): boolean {
  const { content } = objectOf(record.message);
  return typeof content === "string" || Array.isArray(content);
}

function opensTurn(part: Part): boolean {
  return part.type === "agentMessage" || placementOf(part) === "opens";
}

/** Many slash commands are answered by the client itself. */
function awaitsModel(part: Part): boolean {
  if (part.type === "prompt") return part.form === undefined;
  if (part.type === "plan") return part.isApproved;
  return part.type === "toolResult" || part.type === "agentMessage" || part.type === "notification";
}
