import { compactionEvents, eventsOfCall } from "@backtrail/activity";
import type { PartEvent } from "@backtrail/adapters";
import type { EventInput, Part } from "@backtrail/schema";
import type { BatchBuilder, StreamProgress } from "@backtrail/store";
import { withoutDeepNesting } from "../core/parts/text.js";

type Pending = NonNullable<StreamProgress["pending"]>;

/** More calls than this never run side by side. */
const MOST_PENDING = 64;

/** Pairs one stream's tool calls with their results, and notes the events that they make. */
export class ActionFinder {
  #pending: Pending;
  readonly #setting: Parameters<typeof eventsOfCall>[2];

  constructor({ descriptor, pending = [] }: StreamProgress, commands: boolean) {
    this.#pending = [...pending];
    this.#setting = { sessionId: descriptor.sessionId, provider: descriptor.provider, commands };
  }

  /** What to carry into the next batch. */
  get pending(): Pending | undefined {
    return this.#pending.length > 0 ? withoutDeepNesting(this.#pending) : undefined;
  }

  /** Calls that were interrupted are never answered. */
  endTurn(agentId: string | null): void {
    if (this.#pending.length > 0) this.#pending = this.#pending.filter((each) => each.agentId !== agentId);
  }

  /** Looks at the part that `batch` was given last. */
  add(batch: BatchBuilder, { part, agentId, key, timestamp, trigger }: PartEvent): void {
    const note = (events: EventInput[], call: number) => {
      for (const event of events) batch.addAction(event, call, timestamp);
    };
    if (part.type === "toolCall") {
      if (this.#pending.push({ call: part, agentId, key }) > MOST_PENDING) this.#pending.shift();
      // A search that the provider ran itself gets no result.
      if (part.name === "web_search") note(eventsOfCall(part, undefined, this.#setting), key);
    } else if (part.type === "toolResult") {
      const at = this.#pending.findLastIndex(({ call }) => callIdOf(call) === part.callId);
      const [begun] = at < 0 ? [] : this.#pending.splice(at, 1);
      if (begun) note(eventsOfCall(begun.call, part, this.#setting), begun.key);
    } else if (part.type === "summary" && part.form === "compaction") {
      note(compactionEvents(key, part.text, trigger), key);
    }
  }
}

function callIdOf(part: Part): string | undefined {
  return part.type === "toolCall" ? part.callId : undefined;
}
