import { hash, opensTurn, type Part } from "@backtrail/schema";
import { stringOf } from "../parsing/fields.js";
import { ResumableParser } from "../parsing/parser.js";
import { placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { blocksOf, decodeCursor, taskCallId } from "./decode.js";

const BLOCKS = new Set<unknown>(["text", "thinking", "tool_use"]);
/** Without times, two chats can begin alike by chance, but a model does not write this many characters twice. */
const TELLING_CHARACTERS = 200;

interface CursorState {
  /** A hash of the latest prompt and its time, or else the prompts before it. With it, a part keeps its key when the file is written anew. */
  seed: number;
  /** A hash of the directory and of all that the chat has said so far. */
  past: number;
  /** How many characters the replies have had. */
  replied: number;
  /** The last turn that has a `copyKey`. */
  provenTurn: number;
}

/** Follows the lines that lines.ts makes of a Cursor transcript. */
export class CursorParser extends ResumableParser<CursorState> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, { seed: hash(0, stream.role), past: 0, replied: 0, provenTurn: -1 });
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, home } = this;
    if (record.type === "session") {
      timeline.createdAt(home, timeline.at(record.timestamp));
      this.state.past = hash(0, stringOf(record.cwd) ?? "");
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
        // Without a time, only what came before tells a copied "go on" from one typed after the chat was duplicated.
        const when = time ?? state.seed;
        state.seed = ledger.claim(hash(0, `${this.stream.role} ${when} ${part.text}`));
        // A file without times dates only its first turn. A later one may have come days after.
        if (time === undefined && home.turn >= 0) timeline.state.timestamp = null;
        if (home.agentId !== null && home.turn < 0)
          timeline.facts(home, { parentToolCallId: taskCallId(part.text) });
      }
      const key = ledger.claim(hash(hash(state.seed, part.type), part.text));
      timeline.part(home, part, slot, null, key, placementOf(part));
      this.#proveCopy(part, key, time !== undefined);
    }
    const last = parts.at(-1);
    if (last?.type === "plan") timeline.status(home, "completed");
    else if (last) timeline.statusAfter(home, last);
  }

  /** One prompt may go to several agents within a minute, so only the same answer to it shows a duplicated chat. */
  #proveCopy(part: Part, key: number, isDated: boolean): void {
    const { home, state } = this;
    state.past = hash(state.past, String(key));
    if (part.type !== "reply" || part.isError) return;
    state.replied += part.text.length;
    if (state.provenTurn === home.turn || (!isDated && state.replied < TELLING_CHARACTERS)) return;
    state.provenTurn = home.turn;
    this.timeline.provesCopy(state.past);
  }
}
