import { hash, type Usage } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf, totalOf } from "../parsing/fields.js";
import type { Thread, Timeline } from "../parsing/timeline.js";
import type { TranscriptRecord } from "../stream.js";

/** The reply whose rows are being read on one thread. Each row repeats its usage. */
export interface Reply {
  agentId: string | null;
  id: string;
  key: number;
  input?: number;
  output: number;
}

/** Shorter ids were written by hand, and recur in unrelated sessions. */
const UNIQUE_ID_LENGTH = 16;
/** The steps of a reply that the API leaves out of the reply's own counts. */
const BILLED_APART = new Set<unknown>(["advisor_message", "compaction"]);

/** Reports each call of the model, whichever record carries its counts. */
export class TokenCounter {
  readonly #timeline: Timeline;
  readonly #replies: Reply[];

  constructor(timeline: Timeline, replies: Reply[]) {
    this.#timeline = timeline;
    this.#replies = replies;
  }

  /** `rowKey` is undefined for a repeated row, which counts only if it completes the reply being read. */
  countRow(thread: Thread, message: TranscriptRecord, rowKey: number | undefined): void {
    const reply = this.#replyOf(thread);
    const id = stringOf(message.id) ?? "";
    const recorded = objectOf(message.usage);
    const { input, output = 0 } = tokensOf(recorded);
    if (id === "" || id !== reply.id) {
      if (rowKey === undefined) return;
      reply.id = id;
      reply.key = hash(id.length < UNIQUE_ID_LENGTH ? rowKey : 0, id);
    } else if (output <= reply.output) return;
    reply.input = input;
    reply.output = output;
    this.#report(thread, reply.key, recorded);
  }

  /** A sub-agent's result has the counts of its last call, which wrote the report and left no progress record. */
  countReport(agent: Thread, callId: string, result: TranscriptRecord): void {
    const recorded = objectOf(result.usage);
    this.#timeline.model(agent, agent.model ?? stringOf(result.resolvedModel));
    const reply = this.#replyOf(agent);
    const isKnown = reply.key !== 0 && reply.input === tokensOf(recorded).input;
    this.#report(agent, isKnown ? reply.key : hash(0, `${agent.agentId} ${callId}`), recorded);
  }

  #report(thread: Thread, key: number, recorded: TranscriptRecord): void {
    const steps = arrayOf(recorded.iterations).map(objectOf);
    // A reply's counts add up its steps, each of which was sent the whole conversation.
    const context = tokensOf(steps.findLast(({ type }) => type === "message") ?? recorded).input;
    this.#timeline.usage(thread, key, { ...tokensOf(recorded), context });
    steps.forEach((step, at) => {
      if (!BILLED_APART.has(step.type)) return;
      const usage = { ...tokensOf(step), model: stringOf(step.model), context: undefined };
      this.#timeline.usage(thread, hash(key, `step ${at}`), usage);
    });
  }

  #replyOf({ agentId }: Thread): Reply {
    const known = this.#replies.find((each) => each.agentId === agentId);
    const reply = known ?? { agentId, id: "", key: 0, output: 0 };
    if (!known) this.#replies.push(reply);
    return reply;
  }
}

function tokensOf(usage: TranscriptRecord): Usage {
  const cacheRead = totalOf(usage.cache_read_input_tokens);
  const cacheWrite = totalOf(usage.cache_creation_input_tokens);
  const input = totalOf(usage.input_tokens, cacheRead, cacheWrite);
  return { input, output: totalOf(usage.output_tokens), cacheRead, cacheWrite };
}
