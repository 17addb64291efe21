import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { arrayOf, countOf, numberOf, objectOf, stringOf, timeOf, totalOf } from "../parsing/fields.js";
import { partKey } from "../parsing/hash.js";
import { ResumableParser, remember, take } from "../parsing/parser.js";
import type { PartOf } from "../parsing/parts.js";
import { contentText, tagContent } from "../parsing/text.js";
import { placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeBody } from "./decode.js";
import { type Channel, digestOf, isDirectCall, isDuplicate, type Unmatched } from "./duplicates.js";
import { spawnOf, unwrap } from "./envelope.js";
import { labelsOf } from "./messages.js";
import { isStillRunning } from "./output.js";
import { AUTOMATION } from "./typed-text.js";

interface CodexState {
  metaSeen: boolean;
  /** The file declares a parent whose records it may have copied. */
  mayCopy: boolean;
  /** Whether the records being read are known to be the parent's, or known to be this thread's. */
  authorship: "unknown" | "inherited" | "own";
  /** A sub-agent's first own ordinal. */
  startOrdinal: number;
  /** Hashes of all prompts so far, and of those and the parts since the last. */
  promptChain: number;
  chain: number;
  unmatched: Unmatched[];
  /** Results of commands that were still running, which their completion replaces. */
  running: { callId: string; key: number }[];
  /** The last part if it was a reply, since a compaction repeats the reply that wrote its summary. */
  lastReply: { digest: number; key: number } | null;
  /** The live turns that a prompt opened: what a rollback counts. */
  promptTurns: number[];
  promptEventsSeen: boolean;
  usageRecordsSeen: boolean;
  /** A hash of the last cumulative token count. */
  lastTotal: number;
  contextWindow?: number;
  /** The next message between agents starts a turn. */
  triggersTurn: boolean;
  /** A hash of the thread's goal, which Codex restates at every turn. */
  goal: number;
  /** The last request, since a goal or speech may come as an ordinary prompt as well. */
  lastRequest: { digest: number; isPlain: boolean } | null;
  /** The turn being read was copied from another client's session. */
  isImporting: boolean;
}

const TIME_ORDERED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7/;

/** Follows a Codex rollout of any generation. */
export class CodexParser extends ResumableParser<CodexState> {
  readonly #threadId: string;
  /** Zero for a main file, so that its keys equal those of its copies. */
  readonly #seed: number;

  constructor(stream: StreamIdentity, saved?: string) {
    const seed = stream.role === "main" ? 0 : hash(0, stream.role);
    super(stream, saved, {
      metaSeen: false,
      mayCopy: false,
      authorship: "unknown",
      startOrdinal: 0,
      promptChain: seed,
      chain: seed,
      unmatched: [],
      running: [],
      lastReply: null,
      promptTurns: [],
      promptEventsSeen: false,
      usageRecordsSeen: false,
      lastTotal: 0,
      triggersTurn: false,
      goal: 0,
      lastRequest: null,
      isImporting: false,
    });
    this.#seed = seed;
    this.#threadId = this.home.agentId ?? stream.sessionId;
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, state, home } = this;
    const { kind, body } = unwrap(record);
    timeline.at(record.timestamp);
    if (kind === "session_meta") {
      if (!state.metaSeen) this.#readMeta(body);
      return;
    }
    const ordinal = numberOf(record.ordinal);
    if (ordinal !== undefined && ordinal < state.startOrdinal) return;
    if (state.mayCopy && state.authorship !== "own") this.#noteAuthorship(body);
    if (state.authorship === "inherited" && home.agentId !== null) return;
    timeline.position = ordinal ?? null;
    timeline.own = state.authorship === "own";

    const parts = decodeBody(kind, body);
    if (!parts) {
      timeline.unknown(typeOf(kind, body));
      return;
    }
    if (body.role === "user" && home.reported.cwd === undefined) {
      const context = tagContent(contentText(body.content), "environment_context") ?? "";
      timeline.launchedIn(
        home,
        stringOf(tagContent(context, "cwd") ?? /working directory: (.+)/.exec(context)?.[1]),
      );
    }
    const isBetweenAgents = kind === "inter_agent_communication";
    if (isBetweenAgents) state.triggersTurn = body.trigger_turn === true;
    const channel = kind === "event_msg" || isBetweenAgents ? "event" : "response";
    let slot = 0;
    for (const part of parts) {
      if (this.#isNew(part, channel, body)) this.#emit(part, slot, body);
      slot++;
    }
    if (state.isImporting && parts.length > 0) timeline.facts(home, { importedTurns: home.turn + 1 });
    if (kind === "event_msg") this.#readEvent(body);
    else if (kind === "turn_context") {
      timeline.launchedIn(home, stringOf(body.cwd));
      timeline.model(home, stringOf(body.model));
    } else if (kind === "token_usage_record") {
      state.usageRecordsSeen = true;
      const id = stringOf(body.response_id);
      this.#countTokens(
        id ? hash(0, id) : this.ledger.claim(hash(state.chain, "usage")),
        objectOf(body.usage),
        body.model,
      );
    } else if (kind === "inter_agent_communication_metadata") state.triggersTurn = body.trigger_turn === true;
  }

  #readMeta(meta: TranscriptRecord): void {
    const { timeline, state, home, stream } = this;
    const git = objectOf(meta.git);
    const base = objectOf(meta.history_base);
    const baseId = stringOf(base.thread_id);
    const position = numberOf(base.end_ordinal_exclusive);
    const forkedFrom = stringOf(meta.forked_from_id ?? objectOf(meta.branchedFrom).sessionId);
    const createdAt = timeOf(meta.timestamp) ?? timeline.state.timestamp ?? undefined;
    state.metaSeen = true;
    state.startOrdinal = countOf(meta.subagent_history_start_ordinal);
    state.mayCopy = forkedFrom !== undefined;
    if (baseId !== undefined || state.startOrdinal > 0) state.authorship = "own";
    if (baseId !== undefined) {
      // This file copies no history, so none of its keys may equal a key of the history that it continues.
      state.promptChain = hash(this.#seed, this.#threadId);
      state.chain = state.promptChain;
    }
    timeline.launchedIn(home, stringOf(meta.cwd));
    timeline.branch(home, stringOf(git.branch));
    timeline.facts(home, { remote: stringOf(git.repository_url) });
    if (home.agentId === null) {
      const sessionId = baseId === undefined ? undefined : this.#threadOf(baseId, forkedFrom);
      const continues =
        sessionId !== undefined && position !== undefined ? { sessionId, position } : undefined;
      timeline.facts(home, {
        createdAt: stream.role === "main" ? createdAt : undefined,
        forkedFrom,
        continues,
        isHeadless: meta.source === "exec" || meta.source === "mcp" || undefined,
      });
      return;
    }
    const { parentId, spawn } = spawnOf(meta) ?? {};
    timeline.facts(home, {
      createdAt,
      parentAgentId: parentId === stream.sessionId ? undefined : parentId,
      agentName: stringOf(meta.agent_nickname ?? spawn?.agent_nickname),
      agentType: stringOf(meta.agent_role ?? spawn?.agent_role),
      description: stringOf(meta.agent_path ?? spawn?.agent_path),
    });
  }

  /** A thread reverted twice may name its previous file instead of itself; only a fork continues another. */
  #threadOf(baseId: string, forkedFrom: string | undefined): string {
    return this.stream.role !== "main" && forkedFrom === undefined ? this.stream.sessionId : baseId;
  }

  /** Copies get new timestamps, but keep the thread and turn ids, and turn ids sort by time. */
  #noteAuthorship(body: TranscriptRecord): void {
    const own = this.#threadId;
    const turnId = stringOf(body.turn_id) ?? "";
    if (body.type === "thread_settings_applied" && stringOf(body.thread_id)) {
      this.state.authorship = body.thread_id === own ? "own" : "inherited";
    } else if (body.type === "task_started" && TIME_ORDERED_ID.test(turnId) && TIME_ORDERED_ID.test(own)) {
      this.state.authorship = turnId > own ? "own" : "inherited";
    }
  }

  #noteImport(isImported: boolean): void {
    const { state } = this;
    if (!state.mayCopy && isImported !== state.isImporting) state.authorship = isImported ? "unknown" : "own";
    state.isImporting = isImported;
  }

  #isNew(part: Part, channel: Channel, body: TranscriptRecord): boolean {
    const { state, ledger } = this;
    if (part.type === "toolCall" && part.name === "create_goal") {
      // The agent words this goal itself.
      state.goal = digestOf(stringOf(part.input.objective) ?? "");
    } else if (part.type === "prompt" && part.form === "goal") {
      const known = state.goal;
      state.goal = digestOf(part.text);
      return state.goal !== known && !this.#restates(part);
    } else if (isUserMessage(part)) {
      if (channel === "event") state.promptEventsSeen = true;
      // Where prompts come as events, an unlabelled user message may be a warning that Codex wrote.
      else if (state.promptEventsSeen && labelsOf(body).length === 0) return false;
    }
    if (part.type === "toolResult" && channel === "event") {
      if (this.#completesRunning(part)) return true;
      // Legacy events cut output shorter than the response item that follows them.
      if (body.type !== "item_completed" && isDirectCall(ledger, part.callId)) return false;
    }
    if (isDuplicate(part, channel, ledger, state.unmatched)) return false;
    return part.type !== "prompt" || part.form === "answer" || !this.#restates(part);
  }

  #restates({ text, form }: PartOf<"prompt">): boolean {
    const last = this.state.lastRequest;
    const request = {
      digest: digestOf(text.replace(/^\/goal\s/, "")),
      isPlain: form !== "goal" && form !== "spoken",
    };
    const isRestated = last?.digest === request.digest && last.isPlain !== request.isPlain;
    this.state.lastRequest = isRestated ? null : request;
    return isRestated;
  }

  #completesRunning(result: PartOf<"toolResult">): boolean {
    const earlier = take(this.state.running, ({ callId }) => callId === result.callId);
    if (earlier) this.timeline.retract(earlier.key);
    return earlier !== undefined;
  }

  #emit(part: Part, slot: number, body: TranscriptRecord): void {
    const { timeline, state, home } = this;
    const key = this.#keyOf(part);
    if (part.type === "summary" && state.lastReply?.digest === digestOf(part.text)) {
      timeline.retract(state.lastReply.key);
    }
    state.lastReply = part.type === "reply" ? { digest: digestOf(part.text), key } : null;
    const placement =
      part.type === "agentMessage" && (state.triggersTurn || part.sender === AUTOMATION)
        ? "opens"
        : placementOf(part);
    timeline.part(home, part, slot, stringOf(objectOf(body.item).id ?? body.id) ?? null, key, placement);

    if (isUserMessage(part) || (part.type === "prompt" && part.form === undefined)) {
      state.promptTurns.push(home.turn);
      timeline.status(home, "processing");
    } else if (part.type === "reply") timeline.status(home, "thinking");
    else if (part.type === "toolCall") timeline.status(home, "tool_use");
    else if (part.type === "toolResult" && part.exitCode === undefined && isStillRunning(body.output)) {
      remember(state.running, { callId: part.callId, key });
    }
  }

  #keyOf(part: Part): number {
    const { state } = this;
    const form = part.type === "prompt" ? part.form : undefined;
    // A copy may lack these, so no other key depends on them.
    if (part.type === "interruption" || form === "goal" || form === "spoken" || form === "answer") {
      return this.ledger.claim(hash(hash(state.promptChain, part.type), part.text));
    }
    if (part.type === "prompt" || isUserMessage(part)) {
      // Starting each turn's chain from the prompts alone keeps keys equal when a copy drops some records.
      state.promptChain = hash(state.promptChain, part.text);
      state.chain = state.promptChain;
      state.unmatched = state.unmatched.slice(-1);
    } else state.chain = partKey(state.chain, part.text.length, part.text);
    return state.chain;
  }

  #readEvent(event: TranscriptRecord): void {
    const { timeline, home } = this;
    const contextWindow = totalOf(event.model_context_window ?? objectOf(event.info).model_context_window);
    if (contextWindow) this.state.contextWindow = contextWindow;
    switch (event.type) {
      case "token_count":
        this.#readTokenCount(objectOf(event.info));
        break;
      case "task_started":
      case "turn_started":
        this.#noteImport(stringOf(event.turn_id)?.startsWith("external-import-turn-") ?? false);
        timeline.status(home, "processing");
        break;
      case "task_complete":
      case "turn_complete":
      case "turn_aborted": {
        const durationMs = numberOf(event.duration_ms);
        if (durationMs !== undefined && home.prelude === null)
          timeline.update(home, home.turn, { durationMs });
        timeline.status(home, event.type === "turn_aborted" ? "idle" : "completed");
        break;
      }
      case "thread_rolled_back":
        this.#rollBack(countOf(event.num_turns));
        break;
      case "thread_name_updated":
        timeline.facts(home, { title: stringOf(event.thread_name) });
        break;
      case "collab_agent_spawn_end":
        this.#link(event.new_thread_id, event.call_id, undefined);
        break;
      case "sub_agent_activity":
        this.#link(event.agent_thread_id, event.event_id, event.kind);
        break;
      case "item_completed": {
        const item = objectOf(event.item);
        if (item.type === "SubAgentActivity") this.#link(item.agent_thread_id, item.id, item.kind);
        else if (item.type === "CollabAgentToolCall" && item.tool === "spawn_agent") {
          for (const id of arrayOf(item.receiver_thread_ids)) this.#link(id, item.id, undefined);
        }
      }
    }
  }

  #link(threadId: unknown, callId: unknown, activity: unknown): void {
    const agentId = stringOf(threadId);
    if (agentId === undefined || agentId === this.stream.sessionId || activity === "interacted") return;
    const started = activity === undefined || activity === "started";
    const facts = started ? { parentToolCallId: stringOf(callId) } : { agentStatus: stringOf(activity) };
    this.timeline.facts(this.timeline.thread(agentId), facts);
  }

  #rollBack(count: number): void {
    const { timeline, home, state } = this;
    const [first] = count >= 1 ? state.promptTurns.splice(-count) : [];
    if (first === undefined) return;
    for (let turn = first; turn <= home.turn; turn++) timeline.update(home, turn, { abandoned: true });
    home.prelude = null;
  }

  /** The running total identifies a count: events repeat it, and a fork's copies keep it. */
  #readTokenCount(info: TranscriptRecord): void {
    const { state } = this;
    if (state.usageRecordsSeen || info.last_token_usage === undefined) return;
    const total = objectOf(info.total_token_usage);
    const input = countOf(total.input_tokens);
    const key = input > 0 ? hash(this.#seed + input, String(countOf(total.output_tokens))) : undefined;
    if (key === state.lastTotal) return;
    if (key !== undefined) state.lastTotal = key;
    // A thread that continues another starts by restating that one's last count.
    if (state.authorship === "own" && this.home.turn < 0) return;
    this.#countTokens(this.ledger.claim(key ?? hash(state.chain, "usage")), objectOf(info.last_token_usage));
  }

  #countTokens(key: number, usage: TranscriptRecord, model?: unknown): void {
    this.timeline.usage(this.home, key, {
      input: totalOf(usage.input_tokens),
      output: totalOf(usage.output_tokens),
      cacheRead: totalOf(usage.cached_input_tokens),
      cacheWrite: totalOf(usage.cache_write_input_tokens),
      model: stringOf(model),
      contextWindow: this.state.contextWindow,
    });
  }
}

/** Whether Codex counts a part as a message of the user's, whoever wrote it. */
function isUserMessage(part: Part): boolean {
  if (part.type === "prompt") return part.author === "human" && part.form === undefined;
  return part.type === "plan" ? part.isApproved : part.type === "agentMessage" && part.sender === AUTOMATION;
}

function typeOf(kind: unknown, body: TranscriptRecord): unknown {
  if (kind === "bare_item")
    return body.type === "event_msg" || body.type === "response_item" ? undefined : body.type;
  if (kind !== "event_msg" && kind !== "response_item") return kind;
  const inner = stringOf(objectOf(body.item).type) ?? stringOf(body.type);
  return inner && `${kind}/${inner}`;
}
