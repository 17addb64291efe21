import { type Topics, topicOfEvent } from "@backtrail/activity";
import type { Intent } from "@backtrail/ranking";
import type {
  EventInput,
  Part,
  SessionKey,
  SourceCursor,
  StreamDescriptor,
  ThreadFacts,
} from "@backtrail/schema";
import { opensTurn } from "@backtrail/schema";
import { directoryKey } from "@backtrail/schema/log";
import { ACTION_TYPES, identityOf } from "../events/identity.js";
import type { PlacedRuling } from "../events/rulings.js";
import { planKey } from "../link/plans.js";
import type { PartText } from "../postings/indexer.js";
import { packSegment } from "../postings/segment.js";
import { FIRST_TOOL_KIND, Flag, kindOf } from "../tables/kinds.js";
import type { ModelCall } from "../tables/model-calls.js";
import { type PartEntry, packRun } from "../tables/part-runs.js";
import type { TermEncoder } from "../terms/encoder.js";
import { noteTopicOf, noteTopics } from "./topics.js";

/** How far one archive file, and the source behind it, have been indexed. */
export interface StreamProgress {
  /** The archive file. */
  file: string;
  descriptor: StreamDescriptor;
  /** Where the last indexed frame ends. */
  archiveBytes: number;
  generation: number;
  cursor: SourceCursor | null;
  modifiedAt: number;
  /** The adapter's saved state. Null when it was not kept, and is to be had by reading the archive again. */
  parser: string | null;
  /** Tool calls whose results have yet to come. */
  pending?: { call: Part; agentId: string | null; key: number; time?: number; isRunning?: true }[];
  /** The question, plan or options that the person has yet to respond to. */
  offer?: { part: Part; key: number };
}

/** Where a part lies, and what identifies it. */
export interface PartPlace extends Omit<PartEntry, "digest"> {
  agentId: string | null;
  /** -1 for a side file's content. */
  turn: number;
}

/** What a batch adds to one turn. */
export interface TurnChange {
  agent: string;
  local: number;
  position?: number | null;
  own?: boolean;
  gitBranch?: string | null;
  model?: string | null;
  abandoned?: boolean;
  durationMs?: number;
  compacted?: boolean;
  /** The start of the prompt that opened it. */
  prompt?: string;
  /** The key of that prompt, if it only waits in the queue and may yet be delivered in another turn. */
  queuedKey?: number;
  intent?: Intent;
  /** The `automationScore` of that prompt. */
  automation?: number;
  topics?: Topics;
  /** The `planKey` of the last plan that it proposed, and of the approved one that opened it. */
  planMade?: number;
  planTaken?: number;
  plannedIn?: string;
  startedAt?: number;
  lastAt?: number;
  calls: ModelCall[];
}

/** Parsed parts of one stream, ready to be written. It is plain data, so it can cross between threads. */
export interface Batch {
  session: SessionKey;
  progress: StreamProgress;
  sourceBytes: number;
  facts: [agent: string, facts: ThreadFacts][];
  skipped: [reason: string, count: number][];
  turns: TurnChange[];
  /** A row of numbers for each part. */
  parts: Float64Array<ArrayBuffer>;
  /** The same parts, packed, each run with its turn's position in `turns`, or -1. */
  runs: { turn: number; size: number; data: Uint8Array }[];
  /** The inverted index of the parts, which it counts from 0. */
  terms: Uint8Array<ArrayBuffer>;
  /** Keys by which forks are recognised. */
  promptKeys: { key: number; time: number | null }[];
  spills: { part: number; role: string; callId: string }[];
  /** Keys of earlier parts that turned out to be repeats. */
  retracted: number[];
  /** The events that these parts hold. `call` is the key of a part, and `result` a position in this batch. */
  actions: {
    key: number;
    type: number;
    time: number | null;
    signature: number;
    shape: number;
    sighting: string | null;
    call: number;
    result: number;
  }[];
  /** The normalised paths that its tool calls read or changed. */
  files: string[];
  /** Their decisions and rules. `words` is the key of a part, and `verdict` a position in this batch. */
  rulings: { eventId: string; ruling: PlacedRuling; time: number | null; words: number; verdict: number }[];
  /** The key of each part. */
  keys: number[];
}

/** The columns of `Batch.parts`. */
export const Column = { time: 0, length: 1, flags: 2 };
export const COLUMNS = 3;

/** Bounds what must be unpacked to reach one part. */
const LONGEST_RUN = 32;

/** Collects what one stretch of a stream holds. The costly work, splitting and inverting text, happens here. */
export class BatchBuilder {
  readonly #encoder: TermEncoder;
  readonly #facts = new Map<string, ThreadFacts>();
  readonly #skipped = new Map<string, number>();
  readonly #turns: TurnChange[] = [];
  readonly #rows: number[] = [];
  readonly #runs: { turn: number; entries: PartEntry[] }[] = [];
  readonly #promptKeys: Batch["promptKeys"] = [];
  readonly #spills: Batch["spills"] = [];
  readonly #retracted: number[] = [];
  readonly #actions: Batch["actions"] = [];
  readonly #files = new Set<string>();
  readonly #rulings: Batch["rulings"] = [];
  readonly #keys: number[] = [];
  readonly #texts: PartText[] = [];
  /** The turn of the last part, if that is on the main thread. */
  #mainTurn: TurnChange | undefined;

  constructor(encoder: TermEncoder) {
    this.#encoder = encoder;
  }

  /** The change to a turn, for the caller to fill in. */
  turn(agentId: string | null, local: number): TurnChange {
    return this.#turns[this.#turnIndex(agentId ?? "", local)] as TurnChange;
  }

  /** @param text - What to index for it. Null keeps it out of every search. */
  addPart(part: Part, text: string | null, place: PartPlace): void {
    const turnIndex = place.turn < 0 ? -1 : this.#turnIndex(place.agentId ?? "", place.turn);
    const turn = this.#turns[turnIndex];
    if (turn && place.timestamp !== null) {
      turn.startedAt = Math.min(turn.startedAt ?? Infinity, place.timestamp);
      turn.lastAt = Math.max(turn.lastAt ?? -Infinity, place.timestamp);
    }
    if (turn && part.type === "summary" && part.form === "compaction") turn.compacted = true;
    this.#mainTurn = place.agentId === null ? turn : undefined;
    if (this.#mainTurn && text) noteTopicOf(this.#mainTurn, part, text);
    if (turn && part.type === "plan") {
      turn[opensTurn(part) ? "planTaken" : "planMade"] = planKey(part.text);
      turn.plannedIn ??= part.plannedIn;
    }
    if (part.type === "toolResult" && part.spilledTo) {
      this.#spills.push({ part: this.#rows.length / COLUMNS, role: part.spilledTo, callId: part.callId });
    }
    const kind = kindOf(part, place.agentId);
    this.#texts.push({ text: text ?? "", isCode: kind >= FIRST_TOOL_KIND });
    this.#rows.push(place.timestamp ?? 0, 0, kind);
    const run = this.#runs.at(-1);
    const { frame, line, slot, key, timestamp, recordId } = place;
    this.#keys.push(key);
    const entry = { frame, line, slot, key, digest: 0, timestamp, recordId };
    if (turn && run?.turn === turnIndex && run.entries.length < LONGEST_RUN) run.entries.push(entry);
    else this.#runs.push({ turn: turnIndex, entries: [entry] });
  }

  /** A sub-agent's turn may be known by nothing but a call's tokens, and then takes its time. */
  addCall(agentId: string | null, local: number, call: ModelCall, timestamp: number | null): void {
    const turn = this.turn(agentId, local);
    turn.calls.push(call);
    if (agentId !== null && timestamp !== null)
      turn.startedAt = Math.min(turn.startedAt ?? Infinity, timestamp);
  }

  /**
   * Records an event that the latest part completes.
   *
   * @param call - The key of the part that began it, which may lie in an earlier batch.
   */
  addAction(event: EventInput, call: number, time: number | null, calledAt?: number): void {
    const { key, ...identity } = identityOf(event, calledAt);
    const type = ACTION_TYPES.indexOf(event.type);
    if (this.#mainTurn) noteTopics(this.#mainTurn, topicOfEvent(event));
    if (key !== null && type >= 0)
      this.#actions.push({ key, type, time, ...identity, call, result: this.#keys.length - 1 });
  }

  /** Records a path that a tool call read or changed. */
  addFile(path: string): void {
    this.#files.add(directoryKey(path));
  }

  /**
   * Records a decision or a rule that the latest part settles.
   *
   * @param words - The key of the part that has its words, which may lie in an earlier batch.
   */
  addRuling(eventId: string, ruling: PlacedRuling, words: number, time: number | null): void {
    this.#rulings.push({ eventId, ruling, time, words, verdict: this.#keys.length - 1 });
  }

  /** Marks a key that shows a fork wherever else it turns up. */
  addPromptKey(key: number, time: number | null): void {
    this.#promptKeys.push({ key, time });
  }

  /** Later values replace earlier ones. */
  addFacts(agentId: string | null, facts: ThreadFacts): void {
    this.#facts.set(agentId ?? "", { ...this.#facts.get(agentId ?? ""), ...facts });
  }

  /** Counts content that was left out or cut. */
  skip(reason: string): void {
    this.#skipped.set(reason, (this.#skipped.get(reason) ?? 0) + 1);
  }

  /** Withdraws an earlier part of this stream. */
  retract(key: number): void {
    this.#retracted.push(key);
  }

  /** The builder is spent afterwards. */
  finish(progress: StreamProgress, sourceBytes: number): Batch {
    const { provider, sessionId } = progress.descriptor;
    const { segment, parts } = this.#encoder.indexer.invert(this.#texts);
    const rows = new Float64Array(this.#rows);
    const entries = this.#runs.flatMap((run) => run.entries);
    for (const [index, { length, digest }] of parts.entries()) {
      (entries[index] as PartEntry).digest = digest;
      rows[index * COLUMNS + Column.length] = length;
      if (length === 0) (rows[index * COLUMNS + Column.flags] as number) |= Flag.unsearchable;
    }
    return {
      session: { provider, sessionId },
      progress,
      sourceBytes,
      facts: [...this.#facts],
      skipped: [...this.#skipped],
      turns: this.#turns,
      parts: rows,
      runs: this.#runs.map(({ turn, entries }) => ({ turn, size: entries.length, data: packRun(entries) })),
      terms: packSegment(segment),
      promptKeys: this.#promptKeys,
      spills: this.#spills,
      retracted: this.#retracted,
      actions: this.#actions,
      files: [...this.#files],
      rulings: this.#rulings,
      keys: this.#keys,
    };
  }

  #turnIndex(agent: string, local: number): number {
    const index = this.#turns.findLastIndex((turn) => turn.local === local && turn.agent === agent);
    return index >= 0 ? index : this.#turns.push({ agent, local, calls: [] }) - 1;
  }
}
