import type { Part, Usage } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { countOf, objectOf, stringOf, totalOf } from "../parsing/fields.js";
import { ResumableParser } from "../parsing/parser.js";
import { contentText, tagContent } from "../parsing/text.js";
import { placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeCline } from "./decode.js";

interface ClineState {
  /**
   * The hash of a task's latest reply, on which the keys of the next parts rest. Their own message does not serve:
   * resuming a task writes its last message again, with a new time and with more in it.
   */
  after: number;
}

/** Follows the lines that session-files.ts and task-files.ts assemble. */
export class ClineParser extends ResumableParser<ClineState> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, { after: 0 });
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, home } = this;
    switch (record.type) {
      case "session":
        this.state.after = hash(0, stringOf(record.taskId) ?? this.stream.sessionId);
        timeline.createdAt(home, timeline.at(record.timestamp));
        timeline.launchedIn(home, stringOf(record.cwd));
        timeline.facts(home, {
          forkedFrom: stringOf(record.forkedFrom),
          parentAgentId: stringOf(record.parentAgentId),
        });
        break;
      case "message":
      case "taskMessage":
        if (record.role === "user" || record.role === "assistant") this.#readMessage(record);
        else timeline.unknown(record.role);
        break;
      case "shown":
        this.#readMessage(record);
        break;
      case "request":
        timeline.usage(home, hash(0, stringOf(record.id) ?? ""), requestUsage(record));
        break;
      case "damagedFile":
        timeline.skip("invalid-json");
        break;
      // Roo Code's copy of a provider's encrypted reasoning.
      case "reasoning":
        break;
      default:
        timeline.unknown(record.type);
    }
  }

  #readMessage(record: TranscriptRecord): void {
    const { timeline, ledger, home, state } = this;
    const id = stringOf(record.id);
    const own = id === undefined ? state.after : hash(0, id);
    const seed = record.type === "message" ? own : state.after;
    timeline.at(record.ts);
    timeline.model(home, modelOf(record));
    decodeCline(record).forEach((part, slot) => {
      const key = ledger.claim(
        hash(hash(seed, `${part.type} ${"callId" in part ? part.callId : ""}`), part.text),
      );
      // A session keeps only its latest summary, so one within a turn must not split it.
      const isWithinTurn = part.type === "summary" && home.status !== "completed";
      timeline.part(home, part, slot, id ?? null, key, isWithinTurn ? "continues" : placementOf(part));
      if (part.type !== "summary") timeline.statusAfter(home, part);
      this.#linkSubtask(part);
    });
    if (record.role === "assistant" && !record.isSummary) state.after = own;

    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = objectOf(record.metrics);
    timeline.usage(home, own, {
      input: totalOf(inputTokens),
      output: totalOf(outputTokens),
      cacheRead: totalOf(cacheReadTokens),
      cacheWrite: totalOf(cacheWriteTokens),
    });
  }

  #linkSubtask(part: Part): void {
    if (part.type !== "toolResult") return;
    const child = /^Subtask ([\w-]+) completed\.\n/.exec(part.text)?.[1];
    if (child) this.timeline.facts(this.timeline.thread(child), { parentToolCallId: part.callId });
  }
}

/** Roo Code names the model only where it describes the workspace to it. */
function modelOf({ modelInfo, role, content }: TranscriptRecord): string | undefined {
  const { id, modelId } = objectOf(modelInfo);
  if (role !== "user" || !Array.isArray(content)) return stringOf(id ?? modelId);
  const last = contentText(content.slice(-1));
  return last.startsWith("<environment_details>") ? stringOf(tagContent(last, "model")) : undefined;
}

/** Whether `tokensIn` includes the cache's share depends on the provider, and in Roo Code on the version. */
function requestUsage({
  tokensIn,
  tokensOut,
  cacheReads,
  cacheWrites,
  apiProtocol,
  modelInfo,
}: TranscriptRecord): Usage {
  const { providerId, modelId } = objectOf(modelInfo);
  const cached = countOf(cacheReads) + countOf(cacheWrites);
  const isIncluded = (providerId === "openai" || apiProtocol !== undefined) && countOf(tokensIn) >= cached;
  return {
    input: totalOf(tokensIn, isIncluded ? 0 : cached),
    output: totalOf(tokensOut),
    cacheRead: totalOf(cacheReads),
    cacheWrite: totalOf(cacheWrites),
    model: stringOf(modelId),
  };
}
