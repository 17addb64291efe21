import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { type Branches, RecordTree } from "../parsing/branches.js";
import { countOf, objectOf, stringOf, totalOf } from "../parsing/fields.js";
import { partKey } from "../parsing/hash.js";
import { ResumableParser } from "../parsing/parser.js";
import { type Placement, placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeQwen } from "./decode.js";

const TYPES = /^(?:user|assistant|tool_result|system)$/;
/** A command's expansion follows it at once. A later prompt is the user's, after an expansion that was stopped. */
const EXPANDING_MS = 10_000;
/** The requests that compact the conversation or keep the client's own notes. Only telemetry has their tokens. */
const SIDE_REQUEST = /^compress-|#managed-/;

interface QwenState extends Branches {
  /** When the slash command was typed whose expansion is yet to come. */
  expandingSince: number | null;
  /** A hash of the latest summary, which the client records again when it only trims its history. */
  summary: number | null;
}

/** Follows a Qwen Code chat or sub-agent file. */
export class QwenParser extends ResumableParser<QwenState> {
  readonly #tree: RecordTree;

  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, { parents: {}, expandingSince: null, summary: null });
    this.#tree = new RecordTree(this.timeline, this.home, this.ledger, this.state);
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, home, state } = this;
    if (!TYPES.test(stringOf(record.type) ?? "")) {
      timeline.unknown(record.type);
      return;
    }
    const { uuid, parentUuid, subtype } = record;
    const payload = objectOf(record.systemPayload);
    this.#describe(record, payload);
    if (subtype === "rewind" && !this.#tree.has(uuid)) this.#tree.continueFrom(parentUuid);

    const decoded = decodeQwen(record);
    const parts = this.#isRepeat(record, decoded[0]) ? [] : decoded;
    // Rewinding such a command goes back only to before its expansion, so the command counts as before its own turn.
    const expands = subtype === "slash_command" && payload.sentToModel === true;
    if (expands) {
      state.expandingSince = timeline.state.timestamp;
      this.#tree.add(uuid, parentUuid, true);
    }
    const seed = hash(0, stringOf(uuid) ?? `${this.stream.sessionId} ${timeline.state.timestamp}`);
    parts.forEach((part, slot) => {
      const key = partKey(seed, slot, part.text);
      if (this.ledger.set(key, 0) !== undefined) return;
      timeline.part(home, part, slot, stringOf(uuid) ?? null, key, this.#placementOf(part));
    });
    if (!expands) this.#tree.add(uuid, parentUuid, decoded.length > 0 && payload.phase !== "result");
    this.#countTokens(record, objectOf(payload.uiEvent), hash(seed, "usage"));
    this.#noteStatus(record, decoded.at(-1));
  }

  #describe(record: TranscriptRecord, payload: TranscriptRecord): void {
    const { timeline, home } = this;
    const time = timeline.at(record.timestamp);
    const parent = stringOf(objectOf(record.forkedFrom).sessionId);
    timeline.launchedIn(home, stringOf(record.cwd));
    timeline.branch(home, stringOf(record.gitBranch));
    timeline.model(home, stringOf(record.model));
    // A fork's copies keep their times, so it began with its first record that is no copy.
    if (parent) timeline.facts(home, { forkedFrom: parent });
    else timeline.createdAt(home, time);
    if (record.subtype === "custom_title")
      timeline.facts(home, {
        [payload.titleSource === "auto" ? "title" : "customTitle"]: stringOf(payload.customTitle),
      });
    if (record.subtype === "chat_compression")
      timeline.compacting(home, objectOf(payload.info).triggerReason);
  }

  /** Whether a record only says again what an earlier one did: the expansion of a command, or the last summary. */
  #isRepeat(record: TranscriptRecord, first: Part | undefined): boolean {
    const { state } = this;
    if (first?.type === "summary") {
      const before = state.summary;
      state.summary = hash(0, first.text);
      // Forgotten summaries all read alike, and each must still open its turn.
      return before === state.summary && first.text !== Tombstones.MASK;
    }
    const since = state.expandingSince;
    if (since === null || record.type === "system") return false;
    state.expandingSince = null;
    const waited = (this.timeline.state.timestamp ?? since) - since;
    return record.type === "user" && record.subtype === undefined && waited < EXPANDING_MS;
  }

  #placementOf(part: Part): Placement {
    const usual = part.type === "agentMessage" ? "opens" : placementOf(part);
    return this.#tree.isRewound && usual === "continues" ? "opens" : usual;
  }

  #countTokens(record: TranscriptRecord, event: TranscriptRecord, key: number): void {
    const isSide = SIDE_REQUEST.test(stringOf(event.prompt_id) ?? "");
    const usage = objectOf(record.usageMetadata);
    const [input, output, total, cached] = isSide
      ? [
          event.input_token_count,
          event.output_token_count,
          event.total_token_count,
          event.cached_content_token_count,
        ]
      : [
          usage.promptTokenCount,
          usage.candidatesTokenCount,
          usage.totalTokenCount,
          usage.cachedContentTokenCount,
        ];
    // Some providers count thoughts within the output and some beside it, but all within the total.
    const produced =
      countOf(input) > 0 ? Math.max(countOf(output), countOf(total) - countOf(input)) : totalOf(output);
    this.timeline.usage(this.home, key, {
      input: totalOf(input),
      output: produced,
      cacheRead: totalOf(cached),
      contextWindow: totalOf(record.contextWindowSize),
      ...(isSide && { context: undefined, model: stringOf(event.model) }),
    });
  }

  #noteStatus({ type }: TranscriptRecord, last: Part | undefined): void {
    const { timeline, home } = this;
    if (last?.type === "reply" || last?.type === "interruption") timeline.statusAfter(home, last);
    else if (last?.type === "toolResult" && last.isRejected) timeline.status(home, "idle");
    else if (last && type !== "system")
      timeline.status(home, type === "assistant" ? "tool_use" : "processing");
  }
}
