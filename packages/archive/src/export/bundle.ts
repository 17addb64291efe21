import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import type { Stream } from "./stream.js";

export const BUNDLE_FORMAT = "backtrail-session";
export const BUNDLE_VERSION = 1;

/** The export that can be imported: the document for programs to read, and the streams that it was read from. */
export function bundleOf(
  document: { session: object; turns: readonly object[]; agents: readonly object[] },
  streams: readonly Stream[],
  format: "json" | "jsonl",
): string[] {
  const { session, turns, agents } = document;
  const head = { format: BUNDLE_FORMAT, version: BUNDLE_VERSION, marker: RECALL_START, session };
  const files = streams.map(({ descriptor: { sessionId, role, format, sourcePath, origin } }) => ({
    sessionId,
    role,
    format,
    sourcePath,
    origin,
  }));
  const chunks = streams.flatMap(({ chunks }, file) =>
    chunks.map(({ content, ...place }) => ({
      file,
      ...place,
      ...(isUtf8(content) ? { text: content.toString() } : { base64: content.toString("base64") }),
    })),
  );
  const end = { sha256: checksumOf(files, chunks), endMarker: RECALL_END };
  const lists = Object.entries({ turn: turns, agent: agents, file: files, chunk: chunks });
  if (format === "jsonl") {
    const records = lists.flatMap(([type, items]) => items.map((item) => ({ type, ...item })));
    return [
      `${json({ type: "header", ...head })}\n`,
      ...records.map((record) => `${historyJson(record)}\n`),
      json({ type: "end", ...end }),
    ];
  }
  return [
    `${json(head).slice(0, -1)},\n`,
    ...lists.flatMap(([type, items]) => [
      `"${type}s":[`,
      ...items.map((item, position) => `${position > 0 ? "," : ""}\n${historyJson(item)}`),
      "],\n",
    ]),
    json(end).slice(1),
  ];
}

/** Over the values that an import uses, so that a file may be formatted anew. */
export function checksumOf(
  files: readonly { sessionId: string; role: string; format: string }[],
  chunks: readonly { file: number; generation: number; text?: string; base64?: string }[],
): string {
  const hash = createHash("sha256");
  for (const { sessionId, role, format } of files) hash.update(`${sessionId}\n${role}\n${format}\n`);
  for (const { file, generation, text, base64 } of chunks)
    hash.update(`${file}\n${generation}\n${text ?? base64}\n`);
  return hash.digest("hex");
}

/** A marker in a transcript's own lines must survive an import, so it is escaped instead of being defused. */
function historyJson(value: object): string {
  return json(value).replace(/\[(?=\/?backtrail:recall\])/gi, "\\u005b");
}

/** What a terminal would act on is escaped, so that printing an export neither harms nor loses anything. */
function json(value: object): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
