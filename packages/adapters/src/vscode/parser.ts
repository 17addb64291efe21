import { hash, opensTurn, type Part } from "@backtrail/schema";
import { numberOf, stringOf, totalOf } from "../parsing/fields.js";
import { ResumableParser } from "../parsing/parser.js";
import { placementOf, type Thread } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeVsCode } from "./decode.js";

const STEPS = /^(?:request|button|notification|task|text|thinking|summary|answer|call|end)$/;

/** Seeds under which the ledger holds a request's turns. A compaction within it opens another. */
const [FIRST_TURN, LAST_TURN] = [1, 2];

interface VsCodeState {
  /** A hash of the latest request's id. With it, a part keeps its key in a fork and in a compacted log. */
  seed: number;
  /** The id of the latest request that was typed. */
  typed: string;
}

/** Follows the lines that lines.ts makes of a chat. */
export class VsCodeParser extends ResumableParser<VsCodeState> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, { seed: 0, typed: "" });
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, home } = this;
    const type = stringOf(record.type) ?? "";
    if (type === "session") {
      timeline.createdAt(home, timeline.at(record.timestamp));
      const [cwd, repositoryRoot, remote, title] = [
        record.cwd,
        record.repositoryRoot,
        record.remote,
        record.title,
      ].map(stringOf);
      timeline.facts(home, { cwd, repositoryRoot, remote, title });
    } else if (type === "removed") {
      const turnOf = (seed: number) => this.ledger.get(hash(seed, stringOf(record.requestId) ?? ""));
      for (let turn = turnOf(FIRST_TURN) ?? Infinity; turn <= (turnOf(LAST_TURN) ?? -1); turn++)
        timeline.update(home, turn, { abandoned: true });
    } else if (STEPS.test(type)) this.#readStep(record, type);
    else timeline.unknown(type === "piece" ? record.kind : record.type);
  }

  #readStep(record: TranscriptRecord, type: string): void {
    const { timeline, ledger, state } = this;
    const id = stringOf(record.id) ?? "";
    const thread = timeline.thread(stringOf(record.agentId) ?? null);
    if (type === "request" || type === "button" || type === "notification") state.seed = hash(0, id);
    timeline.at(record.timestamp);
    timeline.model(thread, stringOf(record.modelId)?.replace(/^copilot\//, ""));

    const parts = decodeVsCode(record);
    for (const [slot, part] of parts.entries()) {
      const key = ledger.claim(hash(hash(state.seed, part.type), part.text));
      timeline.part(thread, part, slot, id || null, key, placementOf(part));
      if (type === "request" && opensTurn(part)) {
        state.typed = id;
        ledger.set(hash(FIRST_TURN, id), thread.turn);
      }
      if (thread === this.home) ledger.set(hash(LAST_TURN, state.typed), Math.max(thread.turn, 0));
    }
    if (type === "task") {
      const [parentToolCallId, parentAgentId, agentType, description] = [
        record.callId,
        record.parentId,
        record.agentName,
        record.description,
      ].map(stringOf);
      timeline.facts(thread, { parentToolCallId, parentAgentId, agentType, description });
    } else if (type === "end") this.#end(thread, record, parts);
    else if (thread === this.home && parts.length > 0) timeline.status(thread, "processing");
  }

  #end(thread: Thread, record: TranscriptRecord, failures: readonly Part[]): void {
    const { timeline } = this;
    const usage = { input: totalOf(record.promptTokens), output: totalOf(record.completionTokens) };
    timeline.usage(thread, hash(this.state.seed, "usage"), usage);
    const durationMs = numberOf(record.elapsedMs);
    // Only the end names the model that "auto" chose.
    timeline.update(thread, thread.turn, {
      ...(durationMs !== undefined && { durationMs }),
      ...(thread.model !== null && { model: thread.model }),
    });
    timeline.status(thread, failures.length > 0 ? "idle" : "completed");
  }
}
