import type { Part, ThreadFacts, Usage } from "@backtrail/schema";
import { hash, opensTurn } from "@backtrail/schema";
import type { PartEvent, ReadEvent, TurnUpdateEvent } from "../contract.js";
import { Clock } from "./clock.js";

/** The main conversation or one sub-agent. Saved as JSON. */
export interface Thread {
  agentId: string | null;
  /** The latest turn, or -1. */
  turn: number;
  /** What the latest turn holds, while a prompt may still join it. */
  prelude: "asides" | "summary" | null;
  model: string | null;
  gitBranch: string | null;
  /** What the reader was last told of the latest turn. */
  turnModel: string | null;
  turnBranch: string | null;
  status: ThreadFacts["status"] | null;
  /** Of the compaction whose summary is yet to come. */
  trigger?: PartEvent["trigger"];
  /** Hashes of the facts reported so far. */
  reported: Partial<Record<keyof ThreadFacts, number>>;
}

/** What a timeline needs to go on. */
export interface TimelineState {
  threads: Thread[];
  timestamp: number | null;
}

/** How a part bears on turns: it starts one, belongs to one, or is only shown with one. */
export type Placement = "opens" | "summary" | "continues" | "aside";

/** The usual placement of a part. */
export function placementOf(part: Part): Placement {
  switch (part.type) {
    case "prompt":
    case "plan":
      return opensTurn(part) ? "opens" : "continues";
    case "summary":
      return part.form === "compaction" ? "summary" : "continues";
    case "hook":
    case "interruption":
      return "aside";
    default:
      return "continues";
  }
}

/** Numbers turns and collects the events of one record, the same way for every provider. */
export class Timeline {
  readonly state: TimelineState;
  /** Copied into each turn event. */
  position: number | null = null;
  own = false;
  #events: ReadEvent[] = [];
  readonly #clock = new Clock();
  readonly #threads: Map<string | null, Thread>;

  constructor(state: TimelineState = { threads: [], timestamp: null }) {
    this.state = state;
    this.#threads = new Map(state.threads.map((thread) => [thread.agentId, thread]));
  }

  /** Hands over the events collected since the last call. */
  drain(): ReadEvent[] {
    const events = this.#events;
    this.#events = [];
    return events;
  }

  has(agentId: string): boolean {
    return this.#threads.has(agentId);
  }

  thread(agentId: string | null): Thread {
    let thread = this.#threads.get(agentId);
    if (!thread) {
      thread = {
        agentId,
        turn: -1,
        prelude: null,
        model: null,
        gitBranch: null,
        turnModel: null,
        turnBranch: null,
        status: null,
        reported: {},
      };
      this.#threads.set(agentId, thread);
      this.state.threads.push(thread);
    }
    return thread;
  }

  /** Sets the time of the events that follow, and returns it. A record without one keeps the last. */
  at(recorded: unknown): number | undefined {
    const timestamp = this.#clock.timeOf(recorded);
    if (timestamp !== undefined) this.state.timestamp = timestamp;
    return timestamp;
  }

  part(thread: Thread, part: Part, slot: number, recordId: string | null, key: number, placement: Placement) {
    // Claude Code can begin a session with the interruption that ended the one before.
    if (part.type === "interruption" && (thread.turn < 0 || thread.prelude === "asides")) return;
    this.#place(thread, placement);
    const { agentId, turn } = thread;
    const event: PartEvent = {
      type: "part",
      part,
      slot,
      agentId,
      turn,
      recordId,
      key,
      timestamp: this.state.timestamp,
    };
    if (placement === "summary" && thread.trigger) {
      event.trigger = thread.trigger;
      thread.trigger = undefined;
    }
    this.#events.push(event);
  }

  /** Gives the part that was just reported its `copyKey`. */
  provesCopy(copyKey: number): void {
    const event = this.#events.at(-1);
    if (event?.type === "part" && event.agentId === null) event.copyKey = copyKey;
  }

  /** Notes who asked for a compaction, for the summary that follows. */
  compacting(thread: Thread, recorded: unknown): void {
    thread.trigger = recorded === "manual" ? "manual" : typeof recorded === "string" ? "auto" : undefined;
  }

  /** Unless `usage` says otherwise, the thread's model was called, and its input was the conversation. */
  usage(thread: Thread, key: number, usage: Usage): void {
    if (!usage.input && !usage.output) return;
    this.#place(thread, "aside");
    const { agentId, turn } = thread;
    const { timestamp } = this.state;
    const model = usage.model ?? thread.model ?? undefined;
    this.#events.push({
      type: "usage",
      agentId,
      turn,
      key,
      timestamp,
      context: usage.input,
      ...usage,
      model,
    });
  }

  update(thread: Thread, turn: number, change: Omit<TurnUpdateEvent, "type" | "agentId" | "turn">): void {
    if (turn >= 0) this.#events.push({ type: "turnUpdate", agentId: thread.agentId, turn, ...change });
  }

  /** Reports those of `facts` that are defined and new. */
  facts(thread: Thread, facts: ThreadFacts): void {
    const changed: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(facts) as [keyof ThreadFacts, unknown][]) {
      if (value === undefined) continue;
      const digest = hash(0, JSON.stringify(value));
      if (thread.reported[name] === digest) continue;
      thread.reported[name] = digest;
      changed[name] = typeof value === "string" ? value.toWellFormed() : value;
    }
    if (Object.keys(changed).length > 0) this.#report(thread, changed);
  }

  /** Reports the launch directory. Later directories only follow `cd`. */
  launchedIn(thread: Thread, cwd: string | undefined): void {
    if (thread.reported.cwd === undefined && cwd !== undefined) this.facts(thread, { cwd });
  }

  /** Reports when the thread began, the first time that this is known. */
  createdAt(thread: Thread, createdAt: number | undefined): void {
    if (thread.reported.createdAt === undefined && createdAt !== undefined) this.facts(thread, { createdAt });
  }

  status(thread: Thread, status: NonNullable<ThreadFacts["status"]>): void {
    if (thread.status === status) return;
    thread.status = status;
    this.#report(thread, { status });
  }

  /** Reports the status that a thread has when this is its latest part. */
  statusAfter(thread: Thread, part: Part): void {
    if (part.type === "reply") this.status(thread, part.isError ? "idle" : "completed");
    else if (part.type === "interruption") this.status(thread, "idle");
    else this.status(thread, part.type === "toolCall" ? "tool_use" : "processing");
  }

  branch(thread: Thread, gitBranch: string | undefined): void {
    if (gitBranch === undefined || gitBranch === thread.gitBranch) return;
    thread.gitBranch = gitBranch;
    this.#report(thread, { gitBranch });
  }

  model(thread: Thread, model: string | undefined): void {
    if (model === undefined || model === thread.model) return;
    thread.model = model;
    this.#report(thread, { model });
  }

  retract(key: number): void {
    this.#events.push({ type: "retract", key });
  }

  skip(reason: string): void {
    this.#events.push({ type: "skipped", reason });
  }

  /** Reports a record whose type is missing or not known. */
  unknown(type: unknown): void {
    this.skip(
      typeof type === "string" ? `unknown-record:${type.slice(0, 60).toWellFormed()}` : "malformed-record",
    );
  }

  #report(thread: Thread, facts: ThreadFacts): void {
    this.#events.push({ type: "facts", agentId: thread.agentId, facts });
  }

  #place(thread: Thread, placement: Placement): void {
    const opens =
      thread.turn < 0 ||
      (placement === "opens" && thread.prelude === null) ||
      (placement === "summary" && thread.prelude !== "asides");
    if (opens) this.#open(thread);
    if (placement === "aside") return;
    thread.prelude = placement === "summary" ? "summary" : null;
    if (thread.turnModel !== thread.model && thread.model !== null) {
      thread.turnModel = thread.model;
      this.update(thread, thread.turn, { model: thread.model });
    }
    if (thread.turnBranch === null && thread.gitBranch !== null) {
      thread.turnBranch = thread.gitBranch;
      this.update(thread, thread.turn, { gitBranch: thread.gitBranch });
    }
  }

  #open(thread: Thread): void {
    const { agentId, model, gitBranch } = thread;
    const { position, own } = this;
    thread.turn++;
    thread.prelude = "asides";
    thread.turnModel = model;
    thread.turnBranch = gitBranch;
    this.#events.push({ type: "turn", agentId, turn: thread.turn, position, gitBranch, model, own });
  }
}
