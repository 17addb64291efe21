import { objectOf, stringOf } from "../parsing/fields.js";
import type { Thread, Timeline } from "../parsing/timeline.js";
import type { TranscriptRecord } from "../stream.js";

/** What a parser keeps of the session that a fork was copied from. */
export interface OriginState {
  /** Another session's id on records so far, which old clients kept when they copied history. */
  foreignSession: string | null;
  parentSession: string | null;
  /** True between a record marked as copied and the first that is not. */
  copying: boolean;
}

/** Tells which session a fork comes from, and when the fork itself began. */
export class OriginTracker {
  readonly #timeline: Timeline;
  readonly #state: OriginState;
  readonly #own: string;

  constructor(timeline: Timeline, state: OriginState, sessionId: string) {
    this.#timeline = timeline;
    this.#state = state;
    this.#own = sessionId;
  }

  /** The last foreign session that the records name is the parent: a fork of a fork names several. */
  noteParent(home: Thread, record: TranscriptRecord): void {
    if (home.agentId !== null) return;
    const state = this.#state;
    const own = this.#own;
    let parent = stringOf(
      objectOf(record.forkedFrom ?? record.branchedFrom).sessionId ?? record.requestSessionId,
    );
    if (record.sessionId === own) {
      if (state.parentSession === null) parent ??= state.foreignSession ?? undefined;
    } else if (record.uuid !== undefined)
      state.foreignSession = stringOf(record.sessionId) ?? state.foreignSession;
    if (parent === undefined || parent === own || parent === state.parentSession) return;
    state.parentSession = parent;
    this.#timeline.facts(home, { forkedFrom: parent });
  }

  /** A fork began at its first record that is no copy. */
  noteStart(thread: Thread, record: TranscriptRecord, time: number | undefined): void {
    if (record.forkedFrom !== undefined) this.#state.copying = true;
    else if (this.#state.copying) {
      this.#state.copying = false;
      this.#timeline.facts(thread, { createdAt: time });
    }
  }
}
