import { awaitsVerdict, type Ruling, rulingsIn, rulingsOfCall } from "@backtrail/activity";
import type { PartEvent } from "@backtrail/adapters";
import { type EventInput, hash, type Part } from "@backtrail/schema";
import type { BatchBuilder, StreamProgress } from "@backtrail/store";
import { locationOf } from "../core/parts/address.js";
import { searchableText } from "../core/parts/text.js";

type Keyed = { part: Part; key: number };

/** Notes the decisions and rules of one stream's main thread. */
export class RulingFinder {
  readonly #sessionId: string;
  /** The last thing said, to which the next part may respond. */
  #last: Keyed | undefined;

  constructor({ descriptor, offer }: StreamProgress) {
    this.#sessionId = descriptor.sessionId;
    this.#last = offer;
  }

  /** What to carry into the next batch. */
  get offer(): Keyed | undefined {
    return this.#last && awaitsVerdict(this.#last.part) ? this.#last : undefined;
  }

  /** Looks at the part that `batch` was given last. */
  add(batch: BatchBuilder, event: PartEvent): void {
    const { part, key, agentId } = event;
    if (agentId !== null || !["prompt", "reply", "plan", "toolCall", "toolResult"].includes(part.type))
      return;
    if (part.type === "toolCall") {
      if (awaitsVerdict(part)) this.#last = { part, key };
      return;
    }
    const last = this.#last;
    // Backtrail's own output, pasted or quoted, repeats what is known already.
    const said =
      part.type === "prompt" && !part.question ? { ...part, text: searchableText(part) ?? "" } : part;
    const rulings = rulingsIn(said, last?.part);
    const alone = last && rulings.length > 0 ? rulingsIn(said) : rulings;
    const isOwn = (each: Ruling) => alone.some(({ summary }) => summary === each.summary);
    for (const [at, ruling] of rulings.entries())
      this.#note(batch, ruling, at, event, last && part.type !== "reply" && !isOwn(ruling) ? last : event);
    if (part.type === "reply" || part.type === "plan") this.#last = { part, key };
    else if (part.type === "prompt" && part.form !== "answer") this.#last = { part: said, key };
  }

  /** Looks at the events of a call whose result `batch` was given last. */
  addCall(batch: BatchBuilder, call: Keyed, result: PartEvent, events: readonly EventInput[]): void {
    if (result.agentId !== null) return;
    for (const [at, ruling] of rulingsOfCall(call.part, result.part, events).entries())
      this.#note(batch, ruling, at, result, call);
  }

  /**
   * Strikes hold these ids, so they must never change. A sentence is known by its words and not by its position,
   * or finding one more in its message would move a strike to another.
   */
  #note(batch: BatchBuilder, ruling: Ruling, at: number, verdict: PartEvent, words: Keyed): void {
    const which = ruling.source === "prompt" || ruling.source === "reply" ? ruling.summary : at;
    const id = hash(0, `${this.#sessionId} ${verdict.key} ${ruling.type} ${which}`) % 2 ** 48;
    const { field, callId } = locationOf({ agentId: null, turn: 0 }, words.part);
    const eventId = `${ruling.type}-${id.toString(16).padStart(12, "0")}`;
    batch.addRuling(eventId, { ...ruling, field, callId }, words.key, verdict.timestamp);
  }
}
