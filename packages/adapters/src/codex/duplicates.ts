import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import type { Ledger } from "../parsing/ledger.js";
import { remember, take } from "../parsing/parser.js";

/** Codex writes most things twice: as a response item for the model, and as an event for its own screen. */
export type Channel = "response" | "event";

/** A part that has been emitted, whose duplicate in the other channel has not come yet. */
export interface Unmatched {
  digest: number;
  channel: Channel;
}

const SEEN = { toolCall: { response: 1, event: 2 }, toolResult: { response: 4, event: 8 } };
/** Duplicates start alike, but may differ in what the client strips from the end of one. */
const COMPARED_CHARACTERS = 64;

/** What duplicates without a shared id have in common. */
export function digestOf(text: string): number {
  return hash(0, text.trim(), COMPARED_CHARACTERS);
}

/** Whether the model issued this call directly, so that its output will come as a response item. */
export function isDirectCall(calls: Ledger, callId: string): boolean {
  return ((calls.get(hash(0, callId)) ?? 0) & SEEN.toolCall.response) !== 0;
}

/** Notes a part, and tells whether the other channel has already carried it. */
export function isDuplicate(part: Part, channel: Channel, calls: Ledger, unmatched: Unmatched[]): boolean {
  const other = channel === "event" ? "response" : "event";
  // Hosted searches do not always keep their id.
  if (part.type === "toolResult" || (part.type === "toolCall" && part.name !== "web_search")) {
    const id = hash(0, part.callId);
    const seen = calls.get(id) ?? 0;
    calls.set(id, seen | SEEN[part.type][channel]);
    return (seen & SEEN[part.type][other]) !== 0;
  }
  const digest = hash(digestOf(part.text), part.type);
  if (take(unmatched, (entry) => entry.digest === digest && entry.channel === other)) return true;
  remember(unmatched, { digest, channel });
  return false;
}
