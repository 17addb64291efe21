// A task is two lists: the messages that the model was sent, and what the user was shown. This makes one of them.

import { isObject, jsonOf, numberOf, objectOf, stringOf, timeOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";
import { callsIn } from "./assistant.js";

/** One call of the model, with all that was shown until the next. */
interface Request {
  ts: number;
  end: number;
  started: TranscriptRecord;
  shown: TranscriptRecord[];
}

/** A record, and the time by which it is put among the messages. */
type Placed = [time: number, record: TranscriptRecord];

/**
 * The messages, each with an id and a time, and with the calls that it answers. Among them stand the tokens of each
 * request, and what was shown of an exchange that the messages lack.
 */
export function taskRecords(
  taskId: string,
  messages: readonly unknown[],
  shown: readonly TranscriptRecord[],
  isChild: boolean,
): unknown[] {
  const requests = requestsIn(shown);
  const records = messageRecords(taskId, messages, requests, isChild);
  const replyTimes = records.flatMap((record) => {
    const { role, isSummary, ts } = objectOf(record);
    return role === "assistant" && !isSummary ? (numberOf(ts) ?? []) : [];
  });
  const added = requestRecords(taskId, requests, replyTimes).reverse();
  const merged = records.flatMap((record) => {
    const earlier: unknown[] = [];
    const time = numberOf(objectOf(record).ts) ?? -Infinity;
    while ((added.at(-1)?.[0] ?? Infinity) < time) earlier.push(added.pop()?.[1]);
    return [...earlier, record];
  });
  return [...merged, ...added.reverse().map(([, record]) => record)];
}

function requestsIn(shown: readonly TranscriptRecord[]): Request[] {
  const requests: Request[] = [];
  for (const entry of shown) {
    const last = requests.at(-1);
    const ts = timeOf(entry.ts);
    if (ts === undefined) continue;
    if (entry.say !== "api_req_started") last?.shown.push(entry);
    else {
      if (last) last.end = ts;
      requests.push({ ts, end: Infinity, started: entry, shown: [] });
    }
  }
  return requests;
}

function messageRecords(
  taskId: string,
  messages: readonly unknown[],
  requests: readonly Request[],
  isChild: boolean,
): unknown[] {
  // Older messages have no time. A request names the message before its own, or else each has two messages.
  const times = new Map(
    requests.map(({ ts, started }, at) => [
      (numberOf(started.conversationHistoryIndex) ?? at * 2 - 1) + 1,
      ts,
    ]),
  );
  let calls: { id: string; name: string }[] = [];
  return messages.flatMap((message, at) => {
    if (!isObject(message)) return [message];
    // Roo Code marks earlier messages when it stops sending them, which changes nothing that was said.
    const { condenseParent: _condensed, truncationParent: _truncated, isTruncationMarker, ...kept } = message;
    if (isTruncationMarker) return [];
    const ts = timeOf(kept.ts) ?? times.get(at) ?? times.get(at - 1);
    const kind = kept.isSummary ? "summary" : stringOf(kept.role);
    const record = { type: "taskMessage", ...kept, id: `${taskId}-${ts ?? at}-${kind}`, ts };
    if (kind === "assistant") calls = callsIn(record).map(({ callId, name }) => ({ id: callId, name }));
    return [kind === "user" ? { ...record, calls, ...(isChild && at === 0 && { byAgent: true }) } : record];
  });
}

function requestRecords(
  taskId: string,
  requests: readonly Request[],
  replyTimes: readonly number[],
): Placed[] {
  const ordered = replyTimes.toSorted((a, b) => a - b);
  let next = 0;
  const replies = requests.map(({ ts, end }) => {
    while ((ordered[next] ?? Infinity) < ts) next++;
    return (ordered[next] ?? Infinity) < end ? ordered[next] : undefined;
  });
  return requests.flatMap((request, at): Placed[] => {
    const { ts, end, started } = request;
    const { request: _sent, ...tokens } = objectOf(jsonOf(stringOf(started.text) ?? ""));
    const usage = {
      ...tokens,
      type: "request",
      id: `${taskId}-${ts}-request`,
      ts,
      modelInfo: started.modelInfo,
    };
    const reply = replies[at];
    const isNextKept = at === requests.length - 1 || replies[at + 1] !== undefined;
    const lost = reply === undefined ? lostRecords(taskId, request, isNextKept) : [];
    // Until the last request has its reply, the client may still be counting.
    const isOver = reply !== undefined || end < Infinity || lost.length > 0;
    return isOver && (tokens.tokensIn || tokens.tokensOut) ? [[reply ?? ts, usage] as Placed, ...lost] : lost;
  });
}

/**
 * What was shown of a request whose reply is not among the messages. Cline's CLI exits before it saves its last one,
 * and older versions of Roo Code delete messages to make room.
 *
 * @param isNextKept - The next request has its messages, and so has what the user answered to this one.
 */
function lostRecords(taskId: string, { shown, end }: Request, isNextKept: boolean): Placed[] {
  const said = shown.filter(({ partial, text }) => partial !== true && stringOf(text));
  if (end === Infinity && !said.some(({ say }) => say === "completion_result")) return [];
  return said.flatMap(({ say, text, ts }): Placed[] => {
    const isReply = say === "text" || say === "reasoning" || say === "completion_result";
    if (!isReply && (say !== "user_feedback" || isNextKept)) return [];
    return [[Number(ts), { type: "shown", id: `${taskId}-${ts}-shown`, ts, kind: say, text }]];
  });
}
