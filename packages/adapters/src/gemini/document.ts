// Older clients keep a chat as one JSON object, which they write anew with every message.

import { existsSync, readFileSync } from "node:fs";
import { parseLine } from "@backtrail/schema";
import { arrayOf, isObject, objectOf } from "../parsing/fields.js";
import { readWhole } from "../reading/whole.js";
import type { TranscriptRecord } from "../stream.js";

/** A chat as a list of one, or none while its file is empty. */
export function readChat(path: string): TranscriptRecord[] {
  const chat = parseLine(readWhole(path));
  if (chat === "blank") return [];
  if (chat === "invalid-json") throw new Error(`${path} is cut short or is not a JSON object.`);
  if (!Array.isArray(chat.messages))
    throw new Error(`${path} is no chat of Gemini CLI: it has no "messages".`);
  return [chat];
}

/** A chat as the lines of the newer format. What the client adds to a message later is on a line of its own. */
export function chatLines({
  messages,
  lastUpdated: _changing,
  summary,
  ...header
}: TranscriptRecord): string[] {
  const records = arrayOf(messages).flatMap((message) => {
    if (!isObject(message)) return [message];
    const { toolCalls, ...said } = message;
    const { id, timestamp, type } = said;
    return [said, ...arrayOf(toolCalls).map((call) => ({ id, timestamp, type, toolCalls: [call] }))];
  });
  return [header, ...records, ...(summary ? [{ $set: { summary } }] : [])].map((each) =>
    JSON.stringify(each),
  );
}

/** Resuming an old chat copies it into a JSONL file beside it. */
export function isSuperseded(path: string, chat: TranscriptRecord): boolean {
  if (!existsSync(`${path}l`)) return false;
  const copy = readFileSync(`${path}l`);
  const ids = [chat.sessionId, ...arrayOf(chat.messages).map((message) => objectOf(message).id)];
  return ids.every((id) => typeof id === "string" && copy.includes(JSON.stringify(id)));
}
