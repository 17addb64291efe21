import { hash } from "@backtrail/schema";
import { objectOf, stringOf } from "../parsing/fields.js";
import { partKey } from "../parsing/hash.js";
import { ResumableParser } from "../parsing/parser.js";
import { placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeDroid } from "./decode.js";

/** Follows a Droid session, whose messages keep their ids in a fork. */
export class DroidParser extends ResumableParser<null> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, null);
  }

  protected read(record: TranscriptRecord): void {
    switch (record.type) {
      case "session_start":
        this.#readStart(record);
        break;
      case "message":
      case "compaction_state":
        this.#readMessage(record);
        break;
      case "agent_turn_outcome":
        this.timeline.status(this.home, record.reason === "completed" ? "completed" : "idle");
        break;
      // This repeats the call that wrote the list.
      case "todo_state":
        break;
      default:
        this.timeline.unknown(record.type);
    }
  }

  #readStart(start: TranscriptRecord): void {
    const { timeline, home } = this;
    const title = stringOf(start.sessionTitle) ?? stringOf(start.title);
    timeline.launchedIn(home, stringOf(start.cwd));
    if (home.agentId !== null) {
      const caller = stringOf(start.callingSessionId);
      timeline.facts(home, {
        description: title,
        parentToolCallId: stringOf(start.callingToolUseId),
        parentAgentId: caller === this.stream.sessionId ? undefined : caller,
      });
      return;
    }
    timeline.facts(home, {
      [start.isSessionTitleManuallySet === true ? "customTitle" : "title"]:
        title === "New Session" ? undefined : title,
      forkedFrom: stringOf(start.parent),
    });
  }

  #readMessage(record: TranscriptRecord): void {
    const { timeline, ledger, home } = this;
    const id = stringOf(record.id);
    const time = timeline.at(record.timestamp);
    timeline.model(home, stringOf(objectOf(record.message).modelId));
    const recordHash = hash(0, id ?? `${this.stream.sessionId} ${time}`);
    decodeDroid(record).forEach((part, slot) => {
      const key = partKey(recordHash, slot, part.text);
      if (ledger.set(key, 0) !== undefined) return;
      const isAside = part.type === "notification";
      timeline.part(home, part, slot, id ?? null, key, isAside ? "aside" : placementOf(part));
      if (!isAside) timeline.statusAfter(home, part);
    });
  }
}
