import { normalizeEvent } from "@backtrail/schema";
import type { TypedPrompt } from "../client.js";
import type { TranscriptRecord } from "../stream.js";

/** A prompt history names its time, session and directory in ways that an event's envelope knows. */
export function typedPrompt(record: TranscriptRecord, text: string): TypedPrompt | null {
  const { timestamp, session_id: sessionId, cwd } = normalizeEvent({ ...record, type: "prompt" }) ?? {};
  return timestamp ? { text, timestamp, sessionId, cwd } : null;
}
