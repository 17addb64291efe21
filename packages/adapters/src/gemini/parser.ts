import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { arrayOf, isObject, objectOf, stringOf, totalOf } from "../parsing/fields.js";
import { ResumableParser } from "../parsing/parser.js";
import { placementOf, type Thread } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeGemini, messagesOf, textOf } from "./decode.js";

const TYPES = new Set<unknown>(["user", "gemini", "model", "info", "warning", "error"]);
/** What a ledger's value can hold. */
const DIGESTS = 2 ** 24;
/** The client writes its copies at once. A message that comes later than this is a new one. */
const COPYING_MS = 5000;

interface GeminiState {
  /** When the client began to write its history again under new ids, as it does when it compacts or trims it. */
  copyingSince: number | null;
}

/**
 * Follows a Gemini CLI chat, in which a repeated id updates its message. The ledger holds each message's turn
 * (doubled, plus one if it opened the turn), also under its text and its copies' ids,
 * each part's latest digest, and every key given out.
 */
export class GeminiParser extends ResumableParser<GeminiState> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, { copyingSince: null });
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, home } = this;
    if (typeof record.$rewindTo === "string") {
      this.#rewind(record.$rewindTo);
      return;
    }
    // A patch records how the client shortened, dropped or reordered messages for the model. What was said stands.
    if (isObject(record.$patch)) {
      this.state.copyingSince = null;
      return;
    }
    if (record.type === undefined) {
      const header = isObject(record.$set) ? record.$set : record;
      if (header === record && !record.sessionId && !record.startTime) {
        timeline.unknown(undefined);
        return;
      }
      timeline.createdAt(home, timeline.at(header.startTime));
      timeline.facts(home, { [home.agentId === null ? "title" : "description"]: stringOf(header.summary) });
    }
    let slot = 0;
    for (const message of messagesOf(record)) {
      if (TYPES.has(message.type)) slot += this.#readMessage(message, slot, message === record);
      else timeline.unknown(message.type);
    }
  }

  /**
   * Returns how many parts it has.
   *
   * @param updates - False in a list of messages, which may hold shortened forms of earlier ones.
   */
  #readMessage(message: TranscriptRecord, firstSlot: number, updates: boolean): number {
    const { timeline, ledger, home } = this;
    const id = stringOf(message.id);
    const idHash = this.#hashOf(id ?? `${message.type} ${stringOf(message.timestamp)}`);
    const known = ledger.get(idHash);
    const isEarlier = known !== undefined && known >> 1 < home.turn;
    const thread: Thread = isEarlier ? { ...home, turn: known >> 1 } : home;
    timeline.at(message.timestamp);
    if (!isEarlier) timeline.model(home, stringOf(message.model));

    const parts = decodeGemini(message);
    if (known === undefined && this.#isCopy(message, parts)) return parts.length;
    parts.forEach((part, slot) => {
      const place = hash(idHash, `${part.type} ${nameOf(part)}`);
      const digest = hash(0, part.text) % DIGESTS;
      const before = ledger.get(place);
      const key = hash(place, String(digest));
      if ((before !== undefined && !updates) || ledger.set(key, 0) !== undefined) return;
      ledger.set(place, digest);
      if (before !== undefined) timeline.retract(hash(place, String(before)));
      const isAside = isEarlier || before !== undefined || part.type === "notification";
      timeline.part(thread, part, firstSlot + slot, id ?? null, key, isAside ? "aside" : placementOf(part));
      if (isAside) return;
      if (part.type === "reply") timeline.status(home, part.isError ? "idle" : "completed");
      else timeline.status(home, part.type === "toolCall" ? "tool_use" : "processing");
    });
    const { input, tool, output, thoughts, cached } = objectOf(message.tokens);
    timeline.usage(thread, hash(idHash, "usage"), {
      input: totalOf(input, tool),
      output: totalOf(output, thoughts),
      cacheRead: totalOf(cached),
      model: stringOf(message.model),
    });
    for (const call of arrayOf(message.toolCalls)) this.#linkAgent(objectOf(call));
    if (known === undefined && home.turn >= 0) {
      const place = home.turn * 2 + Number(parts[0]?.type === "prompt");
      for (const key of [idHash, this.#textHashOf(message)]) ledger.set(key, place);
    }
    return parts.length;
  }

  /** Whether a message with a new id only repeats an earlier one. Copies follow the context or a summary. */
  #isCopy(message: TranscriptRecord, parts: readonly Part[]): boolean {
    const { state, timeline, ledger } = this;
    const copyHash = this.#hashOf(`copy ${stringOf(message.id)}`);
    if (ledger.get(copyHash) !== undefined) return true;
    const text = textOf(message);
    const now = timeline.state.timestamp ?? 0;
    const isStart =
      parts[0]?.type === "summary" || (this.home.turn >= 0 && text.startsWith("<session_context>"));
    if (isStart) state.copyingSince = now;
    else if (message.tokens || now - (state.copyingSince ?? 0) > COPYING_MS) state.copyingSince = null;
    const original = state.copyingSince === null ? undefined : ledger.get(this.#textHashOf(message));
    if (original === undefined) return false;
    if (stringOf(message.id)) ledger.set(copyHash, original);
    return true;
  }

  /** A streamed reply is stored whole but copied in its pieces, so spaces do not count. */
  #textHashOf(message: TranscriptRecord): number {
    return this.#hashOf(`text ${message.type} ${textOf(message).replace(/\s+/g, "")}`);
  }

  #linkAgent({ id, agentId, args }: TranscriptRecord): void {
    const child = stringOf(agentId);
    if (!child) return;
    const facts = { parentToolCallId: stringOf(id), agentType: stringOf(objectOf(args).agent_name) };
    this.timeline.facts(this.timeline.thread(child), facts);
  }

  /** Undoes a message and all after it. A turn that keeps its prompt stands. */
  #rewind(id: string): void {
    const known = this.ledger.get(this.#hashOf(id)) ?? this.ledger.get(this.#hashOf(`copy ${id}`));
    if (known === undefined) return;
    for (let turn = (known >> 1) + 1 - (known & 1); turn <= this.home.turn; turn++)
      this.timeline.update(this.home, turn, { abandoned: true });
  }

  #hashOf(id: string): number {
    return hash(0, `${this.stream.sessionId} ${this.stream.role} ${id}`);
  }
}

/** Tells apart a message's parts of one type. */
function nameOf(part: Part): string | undefined {
  return "callId" in part ? part.callId : "path" in part ? part.path : "";
}
