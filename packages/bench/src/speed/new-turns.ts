import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync, readSync, statSync, utimesSync } from "node:fs";
import { largestSessionIn } from "./files.js";
import { runTask } from "./run-task.js";
import type { MeasuredHistory } from "./subject.js";

const APPENDED_BYTES = 10_000;
/** Enough to hold a whole message. */
const TAIL_BYTES = 200_000;

/** Clients end a transcript with notes of their own, which a new turn cannot follow. */
function lastMessageOf(path: string): Record<string, unknown> {
  const tail = Buffer.alloc(TAIL_BYTES);
  const file = openSync(path, "r");
  const length = readSync(file, tail, 0, TAIL_BYTES, Math.max(0, statSync(path).size - TAIL_BYTES));
  closeSync(file);
  const lines = tail.toString("utf8", 0, length).split("\n");
  return JSON.parse(lines.findLast((line) => /"(?:parentUuid|payload)":/.test(line)) ?? "");
}

/** A turn that follows `last`, in the format of the client that wrote it. */
function nextTurn(last: Record<string, unknown>, prompt: string, reply: string): object[] {
  const { timestamp, sessionId, cwd, uuid: parentUuid } = last;
  if ("payload" in last) {
    const said = (role: string, type: string, text: string) => ({
      timestamp,
      type: "response_item",
      payload: { type: "message", role, content: [{ type, text }] },
    });
    const typed = { timestamp, type: "event_msg", payload: { type: "user_message", message: prompt } };
    return [said("user", "input_text", prompt), typed, said("assistant", "output_text", reply)];
  }
  const uuid = randomUUID();
  const shared = { timestamp, sessionId, cwd };
  const message = { id: `msg_${uuid}`, role: "assistant", content: [{ type: "text", text: reply }] };
  return [
    { ...shared, type: "user", parentUuid, uuid, message: { role: "user", content: prompt } },
    { ...shared, type: "assistant", parentUuid: uuid, uuid: randomUUID(), message },
  ];
}

/** Appends a turn whose prompt is made from a word that no other has. Returns that word, and the session's id. */
export type AddTurn = (promptWith: (word: string) => string) => { word: string; sessionId: string };

/** Lets a measure add turns of 10 KB to the largest session. A kept history keeps them. */
export async function withNewTurns<Result>(
  subject: MeasuredHistory,
  measure: (add: AddTurn) => Promise<Result>,
): Promise<Result> {
  const { path, sessionId, modifiedAt } = largestSessionIn(subject.home);
  const { result: reply } = await runTask("sampleProse", APPENDED_BYTES);
  try {
    return await measure((promptWith) => {
      const word = `zq${randomUUID().replace(/[\d-]/g, (digit) => "ghjklmnpqr"[Number(digit)] ?? "")}`;
      const records = nextTurn(lastMessageOf(path), promptWith(word), reply);
      appendFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      return { word, sessionId };
    });
  } finally {
    // The file gets its old time back, or a later run would take the largest session for the newest.
    utimesSync(path, new Date(modifiedAt), new Date(modifiedAt));
  }
}
