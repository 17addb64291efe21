// Both of Cline's formats are JSON documents, which the client writes anew with every message.

import { existsSync } from "node:fs";
import { jsonOf, objectOf } from "../parsing/fields.js";
import { readWhole } from "../reading/whole.js";
import type { TranscriptRecord } from "../stream.js";

/**
 * The messages of a conversation, which is a list or has one under `messages`. None while its file is empty.
 *
 * @throws When the file is damaged, so that it is reported and read again later.
 */
export function readMessages(path: string): readonly unknown[] {
  const text = readWhole(path);
  if (text.trim() === "") return [];
  const document = parsed(path, text);
  const messages = objectOf(document).messages ?? document;
  if (!Array.isArray(messages)) throw new Error(`${path} holds no list of messages.`);
  return messages;
}

/**
 * The file that says where a conversation ran and whose it is. Empty when there is none.
 *
 * @throws When it is damaged, since a conversation without its directory would pass by the user's exclusions.
 */
export function readManifest(path: string): TranscriptRecord {
  return objectOf(existsSync(path) ? parsed(path, readWhole(path)) : undefined);
}

/** A file that a conversation can do without. `damage` is a record that reports it, if it cannot be read. */
export function readSideFile(path: string): { content?: unknown; damage: TranscriptRecord[] } {
  try {
    return { content: existsSync(path) ? parsed(path, readWhole(path)) : undefined, damage: [] };
  } catch {
    return { damage: [{ type: "damagedFile" }] };
  }
}

function parsed(path: string, text: string): unknown {
  const document = jsonOf(text);
  if (document === undefined) throw new Error(`${path} is cut short or is not JSON.`);
  return document;
}
