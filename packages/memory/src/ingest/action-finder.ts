import {
  absolutePath,
  actionsOf,
  awaitsPullRequest,
  compactionEvents,
  eventsOfCall,
  fetchesOutput,
  linkEvents,
} from "@backtrail/activity";
import type { PartEvent } from "@backtrail/adapters";
import type { EventInput, Part } from "@backtrail/schema";
import type { BatchBuilder, StreamProgress } from "@backtrail/store";
import { withoutDeepNesting } from "../core/parts/text.js";
import { RulingFinder } from "./ruling-finder.js";

type Pending = NonNullable<StreamProgress["pending"]>;

/** More calls than this never run side by side. */
const MOST_PENDING = 64;

/** Pairs one stream's tool calls with their results, and notes the events that they make. */
export class ActionFinder {
  readonly rulings: RulingFinder;
  #pending: Pending;
  readonly #directory: string;
  readonly #setting: Parameters<typeof eventsOfCall>[2];

  constructor(progress: StreamProgress, commands: boolean) {
    const { descriptor, pending = [] } = progress;
    this.#directory = descriptor.origin?.cwd ?? "";
    this.rulings = new RulingFinder(progress);
    this.#pending = [...pending];
    this.#setting = {
      sessionId: descriptor.sessionId,
      provider: descriptor.provider,
      commands,
      attempts: true,
    };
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
  add(batch: BatchBuilder, added: PartEvent): void {
    const { part, agentId, key, timestamp, trigger } = added;
    this.rulings.add(batch, added);
    const note = (events: EventInput[], call: number, calledAt?: number) => {
      for (const event of events) batch.addAction(event, call, timestamp, calledAt);
    };
    if (part.type === "toolCall") {
      if (this.#pending.push({ call: part, agentId, key, time: timestamp ?? undefined }) > MOST_PENDING)
        this.#pending.shift();
      // A search that the provider ran itself gets no result.
      if (part.name === "web_search") note(eventsOfCall(part, undefined, this.#setting), key);
    } else if (part.type === "toolResult") {
      const at = this.#pending.findLastIndex(({ call }) => callIdOf(call) === part.callId);
      const [begun] = at < 0 ? [] : this.#pending.splice(at, 1);
      if (!begun) return;
      const actions = actionsOf(begun.call, part);
      for (const action of actions)
        if (action.type === "fileRead" || action.type === "fileChange")
          batch.addFile(this.#filed(action.path));
      const events = eventsOfCall(begun.call, part, this.#setting, actions);
      note(events, begun.key, begun.time);
      this.rulings.addCall(batch, { part: begun.call, key: begun.key }, added, events);
      if (!events.some(isPullRequest) && awaitsPullRequest(begun.call, part)) {
        this.#pending.push({ ...begun, isRunning: true });
      } else if (fetchesOutput(begun.call)) this.#continue(part, agentId, note);
    } else if (part.type === "notification") {
      note(linkEvents(part, this.#setting.sessionId), key);
    } else if (part.type === "summary" && part.form === "compaction") {
      note(compactionEvents(key, part.text, trigger), key);
    }
  }

  /** A filter joins a relative path to the session's directory, and cannot follow one that leads out of it. */
  #filed(path: string): string {
    return /^\.\.[/\\]/.test(path) ? absolutePath(path, this.#directory) : path;
  }

  /** The address of a pull request can come in the output that a later call fetches. */
  #continue(result: Part, agentId: string | null, note: (events: EventInput[], call: number) => void): void {
    const running = this.#pending.findLast((each) => each.isRunning && each.agentId === agentId);
    if (!running) return;
    const events = eventsOfCall(running.call, result, this.#setting).filter(isPullRequest);
    note(events, running.key);
    if (events.length > 0 || !awaitsPullRequest(running.call, result))
      this.#pending.splice(this.#pending.indexOf(running), 1);
  }
}

const isPullRequest = ({ type }: EventInput) => type === "pull_request";

function callIdOf(part: Part): string | undefined {
  return part.type === "toolCall" ? part.callId : undefined;
}
