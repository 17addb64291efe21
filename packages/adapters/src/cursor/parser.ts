import { hash, opensTurn, type Part } from "@backtrail/schema";
import { stringOf } from "../parsing/fields.js";
import { ResumableParser } from "../parsing/parser.js";
import { placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { blocksOf, decodeCursor, taskCallId } from "./decode.js";

const BLOCKS = new Set<unknown>(["text", "thinking", "tool_use"]);

interface CursorState {
  /** A hash of the latest prompt and its time. With it, a part keeps its key when the file is written anew. */
  seed: number;
}

/** Follows the lines that lines.ts makes of a Cursor transcript. */
export class CursorParser extends ResumableParser<CursorState> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, { seed: hash(0, stream.role) });
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, home } = this;
    if (record.type === "session") {
      timeline.createdAt(home, timeline.at(record.timestamp));
      timeline.facts(home, { cwd: stringOf(record.cwd), description: stringOf(record.overview) });
    } else if (record.role === "user" || record.role === "assistant" || record.type === "turn_ended") {
      for (const { type } of blocksOf(record)) if (!BLOCKS.has(type)) timeline.unknown(type);
      this.#readParts(decodeCursor(record), timeline.at(record.timestamp));
    } else timeline.unknown(record.type ?? record.role);
  }

  #readParts(parts: readonly Part[], time: number | undefined): void {
    const { timeline, ledger, home, state } = this;
    for (const [slot, part] of parts.entries()) {
      if (opensTurn(part)) {
        state.seed = ledger.claim(hash(0, `${this.stream.role} ${time} ${part.text}`));
        // A file without times dates only its first turn. A later one may have come days after.
        if (time === undefined && home.turn >= 0) timeline.state.timestamp = null;
        if (home.agentId !== null && home.turn < 0)
          timeline.facts(home, { parentToolCallId: taskCallId(part.text) });
      }
      const key = ledger.claim(hash(hash(state.seed, part.type), part.text));
      timeline.part(home, part, slot, null, key, placementOf(part));
    }
    const last = parts.at(-1);
    if (last?.type === "plan") timeline.status(home, "completed");
    else if (last) timeline.statusAfter(home, last);
  }
}
