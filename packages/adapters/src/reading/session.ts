import { type Session, sumTokens, type ThreadFacts, type Turn } from "@backtrail/schema";
import type { PartEvent, TranscriptAdapter, UsageEvent } from "../contract.js";
import type { TranscriptSource } from "./discover.js";
import { readTranscript, type TranscriptEvent } from "./transcript.js";

/**
 * Reads one session into memory. Give it the main file alone, or every source with that `sessionId` to
 * get sub-agents, titles and spilled tool output too.
 *
 * @throws When there is no source, the sources are of different sessions, or a file cannot be read.
 */
export function readSession(
  adapter: TranscriptAdapter,
  source: TranscriptSource | readonly TranscriptSource[],
): Session {
  const sources = "path" in source ? [source] : source;
  const [sessionId, ...others] = new Set(sources.map(({ stream }) => stream.sessionId));
  if (sessionId === undefined) throw new Error("readSession needs at least one source.");
  if (others.length > 0) {
    throw new Error(`readSession reads one session, but was given files of ${sessionId} and ${others[0]}.`);
  }
  const assembly = new Assembly(sessionId, new Set(sources.map(({ stream }) => stream.role)));
  // The main file comes before those that continue or replay it.
  const order = ({ stream: { role } }: TranscriptSource) => `${Number(!role.startsWith("main"))} ${role}`;
  for (const each of sources.toSorted((a, b) => (order(a) < order(b) ? -1 : 1))) {
    assembly.addFile(each.stream.role, readTranscript(adapter, each));
  }
  return assembly.finish(adapter.id);
}

interface ThreadDraft {
  facts: ThreadFacts;
  turns: Turn[];
}

class Assembly {
  readonly #sessionId: string;
  readonly #main: ThreadDraft = { facts: {}, turns: [] };
  readonly #agents = new Map<string, ThreadDraft>();
  readonly #positions = new Map<Turn, number>();
  readonly #parts: { turn: Turn; event: PartEvent }[] = [];
  readonly #usage = new Map<number, { turn: Turn; event: UsageEvent }>();
  readonly #spilled = new Map<string, string>();
  readonly #roles: ReadonlySet<string>;
  readonly #skipped = new Map<string, number>();

  constructor(sessionId: string, roles: ReadonlySet<string>) {
    this.#roles = roles;
    this.#sessionId = sessionId;
  }

  addFile(role: string, events: Iterable<TranscriptEvent>): void {
    const turns = new Map<string, Turn>();
    const parts = new Map<number, { turn: Turn; event: PartEvent }>();
    for (const event of events) {
      const place = "turn" in event ? `${event.turn}/${event.agentId ?? ""}` : "";
      const turn = turns.get(place);
      if (event.type === "turn") {
        // What a caller's file relays of a sub-agent only stands in for the sub-agent's own file.
        if (role === `agent/${event.agentId}` || !this.#roles.has(`agent/${event.agentId}`))
          turns.set(place, this.#open(event));
      } else if (event.type === "facts") this.#learn(event.agentId, event.facts);
      else if (event.type === "retract") parts.delete(event.key);
      else if (event.type === "skipped")
        this.#skipped.set(event.reason, (this.#skipped.get(event.reason) ?? 0) + 1);
      else if (event.type === "part") {
        if (turn) parts.set(event.key, { turn, event });
        else if (event.turn < 0) this.#spilled.set(role, event.part.text);
      } else if (event.type === "usage" && turn) {
        const first = this.#usage.get(event.key);
        if (!first || (event.output ?? 0) > (first.event.output ?? 0))
          this.#usage.set(event.key, { turn: first?.turn ?? turn, event });
      } else if (event.type === "turnUpdate" && turn) {
        const { type: _type, agentId: _agentId, turn: _turn, ...change } = event;
        Object.assign(turn, change);
      }
    }
    for (const placed of parts.values()) this.#parts.push(placed);
  }

  finish(provider: string): Session {
    for (const { turn, event } of this.#parts) {
      const { part } = event;
      const whole = part.type === "toolResult" && part.spilledTo && this.#spilled.get(part.spilledTo);
      turn.parts.push(whole ? { ...part, text: whole } : part);
      turn.timestamp ??= event.timestamp;
    }
    const calls = [...this.#usage.values()];
    for (const { turn, event } of calls) turn.tokens = sumTokens([turn.tokens, event]);
    const totals = [this.#main, ...this.#agents.values()].flatMap(({ facts }) => facts.tokens ?? []);
    const tokens = sumTokens([...calls.map(({ event }) => event), ...totals]);
    const agents = [...this.#agents].map(([agentId, thread]) => ({ agentId, ...thread }));
    const skipped = Object.fromEntries(this.#skipped);
    return { sessionId: this.#sessionId, provider, ...this.#main, agents, tokens, skipped };
  }

  #thread(agentId: string | null): ThreadDraft {
    if (agentId === null) return this.#main;
    const thread = this.#agents.get(agentId) ?? { facts: {}, turns: [] };
    this.#agents.set(agentId, thread);
    return thread;
  }

  #open({ agentId, model, gitBranch, position }: Extract<TranscriptEvent, { type: "turn" }>): Turn {
    const { turns } = this.#thread(agentId);
    const turn: Turn = {
      index: turns.length,
      timestamp: null,
      model,
      gitBranch,
      durationMs: null,
      abandoned: false,
      tokens: {},
      parts: [],
    };
    turns.push(turn);
    if (position !== null) this.#positions.set(turn, position);
    return turn;
  }

  #learn(agentId: string | null, facts: ThreadFacts): void {
    const thread = this.#thread(agentId);
    if (facts.continues?.sessionId !== this.#sessionId) {
      Object.assign(thread.facts, facts);
      return;
    }
    const { continues, createdAt: _later, ...rest } = facts;
    Object.assign(thread.facts, rest);
    for (const turn of thread.turns) {
      if ((this.#positions.get(turn) ?? -1) >= continues.position) turn.abandoned = true;
    }
  }
}
