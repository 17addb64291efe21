// Both of Cline's formats are JSON documents, which the client writes anew with every message.

import { statSync } from "node:fs";
import { arrayOf, jsonOf, objectOf } from "../parsing/fields.js";
import { readWhole } from "../reading/whole.js";
import type { StreamIdentity } from "../stream.js";

/**
 * The messages of a conversation, which is a list or has one under `messages`. None while its file is empty.
 *
 * @throws When the file is damaged, so that it is reported and read again later.
 */
export function readMessages(path: string): readonly unknown[] {
  const text = readWhole(path);
  if (text.trim() === "") return [];
  const document = jsonOf(text);
  if (document === undefined) throw new Error(`${path} is cut short or is not JSON.`);
  const messages = objectOf(document).messages ?? document;
  if (!Array.isArray(messages)) throw new Error(`${path} holds no list of messages.`);
  return arrayOf(messages);
}

/** A file that only adds to a conversation. Undefined when it is missing or damaged. */
export function readSideFile(path: string): unknown {
  try {
    return jsonOf(readWhole(path));
  } catch {
    return undefined;
  }
}

/** The form of a stream that is assembled from these files, of which some may be missing. */
export function assembledFrom(paths: readonly string[]): Pick<StreamIdentity, "format" | "assembled"> {
  const files = paths.flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? []);
  return {
    format: "lines",
    assembled: {
      modifiedAt: Math.floor(Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs))),
      size: files.reduce((sum, { size }) => sum + size, 0),
    },
  };
}
