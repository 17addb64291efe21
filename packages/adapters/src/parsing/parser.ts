import type { Part } from "@backtrail/schema";
import type { ReadEvent, RecordParser } from "../contract.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { jsonOf, objectOf } from "./fields.js";
import { Ledger } from "./ledger.js";
import { type Thread, Timeline, type TimelineState } from "./timeline.js";

const STATE_VERSION = 1;

/** What the built-in parsers share: saving, resuming, and never throwing. `State` must be plain JSON. */
export abstract class ResumableParser<State> implements RecordParser {
  protected readonly stream: StreamIdentity;
  protected readonly timeline: Timeline;
  protected readonly ledger: Ledger;
  protected readonly state: State;
  /** The thread that the file is about. */
  protected readonly home: Thread;

  constructor(stream: StreamIdentity, saved: string | undefined, fresh: State) {
    const resumed = saved === undefined ? undefined : restore<State>(saved);
    this.stream = stream;
    this.timeline = new Timeline(resumed?.timeline);
    this.ledger = new Ledger(resumed?.ledger);
    this.state = resumed?.state ?? fresh;
    this.home = this.timeline.thread(stream.role.startsWith("agent/") ? stream.role.slice(6) : null);
  }

  protected abstract read(record: TranscriptRecord): void;

  push(record: TranscriptRecord): ReadEvent[] {
    try {
      this.read(record);
    } catch {
      this.timeline.skip("malformed-record");
    }
    return this.timeline.drain();
  }

  save(): string {
    const head = JSON.stringify({ version: STATE_VERSION, timeline: this.timeline.state, state: this.state });
    // The ledger is most of the bytes, and stays out of the JSON so that it need not be parsed.
    return `${head}\n${this.ledger.save()}`;
  }
}

function restore<State>(saved: string): { timeline: TimelineState; state: State; ledger: string } {
  const end = saved.indexOf("\n");
  const head = objectOf(jsonOf(saved.slice(0, Math.max(end, 0))));
  if (head.version !== STATE_VERSION) {
    throw new Error(
      "The saved parser state is damaged or from another version. Read the file from its start.",
    );
  }
  return {
    timeline: head.timeline as TimelineState,
    state: head.state as State,
    ledger: saved.slice(end + 1),
  };
}

/** Wraps a decoder so that a record which breaks it holds no parts. */
export function neverThrowing(decode: (record: TranscriptRecord) => Part[]): typeof decode {
  return (record) => {
    try {
      return decode(record);
    } catch {
      return [];
    }
  };
}

/** Appends to a list that forgets its oldest items, so that saved state stays small. */
export function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > 64) list.shift();
}

/** Removes and returns the oldest item that matches. */
export function take<Item>(list: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = list.findIndex(matches);
  return index < 0 ? undefined : list.splice(index, 1)[0];
}
