// Every generation of storage becomes the same lines: the session, then each message with its parts.

import { arrayOf, isObject, objectOf } from "../parsing/fields.js";
import { isRecent } from "../reading/whole.js";
import type { TranscriptRecord } from "../stream.js";

/** What does not change as a session goes on, and its title. */
export interface SessionHead {
  id: string;
  parentID?: string;
  forkedFrom?: string;
  directory?: string;
  title?: string;
  slug?: string;
  version?: string;
  created?: number;
}

/** A message as it is stored. `data` and `parts` are text where that is not a JSON object. */
export interface StoredMessage {
  id: string;
  /** Of a 2.x row, whose `data` has none. */
  type?: string;
  created: number;
  updated: number;
  data: TranscriptRecord | string;
  parts: (TranscriptRecord | string)[];
}

/** The lines of a session. What could not be parsed is passed on as it is, to be kept and reported. */
export function sessionLines(
  head: SessionHead,
  messages: readonly StoredMessage[],
  isChild: boolean,
): string[] {
  const last = messages.at(-1);
  const settled = last && isRecent(last.updated) && isUnderway(last) ? messages.slice(0, -1) : messages;
  const lines = settled.flatMap(({ id, type, created, data, parts }) => {
    const record = {
      type: "message",
      id,
      created,
      ...(isChild && { child: true }),
      data: isObject(data) ? withoutDiffs(type ? { ...data, type } : data) : { type: "unreadable" },
      parts: parts.filter(isObject).map(withoutPruning),
    };
    return [JSON.stringify(record), ...[data, ...parts].filter((each) => typeof each === "string")];
  });
  return [JSON.stringify({ type: "session", ...head }), ...lines];
}

function isUnderway({ type, data, parts }: StoredMessage): boolean {
  const { role = type, time, error, content } = objectOf(data);
  if (role !== "assistant" || objectOf(time).completed || error) return false;
  const begun = [...parts, ...arrayOf(content)].map(objectOf).filter((part) => part.type !== "step-start");
  const isOpen = ({ state, time: span }: TranscriptRecord) =>
    /^(?:pending|running)$/.test(String(objectOf(state).status)) ||
    (isObject(span) && !span.end && !span.completed);
  return begun.length === 0 || begun.some(isOpen);
}

/** The client updates a prompt's summary of changes after every step. */
function withoutDiffs(data: TranscriptRecord): TranscriptRecord {
  return data.role === "user" ? { ...data, summary: undefined } : data;
}

/** The client marks old output when it stops sending it to the model. */
function withoutPruning(part: TranscriptRecord): TranscriptRecord {
  const state = objectOf(part.state);
  const { compacted, ...time } = objectOf(state.time);
  return compacted === undefined ? part : { ...part, state: { ...state, time } };
}

/** The stream of a session: a child belongs to its topmost ancestor that still exists. */
export function streamOfSession(
  session: SessionHead,
  find: (id: string) => SessionHead | undefined,
): { sessionId: string; role: string } {
  const chain = [session.id];
  for (let above = find(session.parentID ?? ""); above; above = find(above.parentID ?? "")) {
    if (chain.includes(above.id)) return { sessionId: session.id, role: "main" };
    chain.push(above.id);
  }
  return { sessionId: chain.at(-1) ?? session.id, role: chain.length > 1 ? `agent/${session.id}` : "main" };
}
