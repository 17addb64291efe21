import type { ThreadFacts } from "@backtrail/schema";
import type { ReadEvent } from "../contract.js";
import type { TranscriptRecord } from "../stream.js";
import { isObject, jsonOf } from "./fields.js";
import { Timeline } from "./timeline.js";

/** One event for those of `facts` that are defined, or none. */
export function factEvents(agentId: string | null, facts: ThreadFacts): ReadEvent[] {
  const timeline = new Timeline();
  timeline.facts(timeline.thread(agentId), facts);
  return timeline.drain();
}

/** The facts of a JSON side file. */
export function jsonFacts(
  text: string,
  agentId: string | null,
  factsOf: (document: TranscriptRecord) => ThreadFacts,
): ReadEvent[] {
  const document = jsonOf(text);
  return isObject(document)
    ? factEvents(agentId, factsOf(document))
    : [{ type: "skipped", reason: "invalid-json" }];
}
