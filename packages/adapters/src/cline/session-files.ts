// The sessions of Cline's CLI since version 3, and of its extension since version 4.

import { basename, dirname, join } from "node:path";
import { arrayOf, countOf, isObject, objectOf, stringOf } from "../parsing/fields.js";
import { contentText } from "../parsing/text.js";
import { assembledFrom } from "../reading/whole.js";
import type { StreamIdentity } from "../stream.js";
import { readManifest, readMessages, readSideFile } from "./documents.js";

const MESSAGES = ".messages.json";
const SESSION_ID = /^\d{13}(?:_\w+)?$/;
/** Resuming a task of the older format copies it into a session, and ends the copy with this message. */
const END_OF_COPY = "Warning: this is a legacy conversation";

/** A root is the folder that holds `sessions`, or one that the user put in its place. */
export function acceptsSession(segments: readonly string[], isDirectory: boolean): boolean {
  const [top = ""] = segments;
  if (top !== "sessions" && !SESSION_ID.test(top)) return false;
  const [id, name, ...below] = top === "sessions" ? segments.slice(1) : segments;
  if (isDirectory) return name === undefined;
  if (name === undefined || name.startsWith(".") || below.length > 0) return false;
  return name.endsWith(MESSAGES) || name === `${id}.json` || name === `${id}.compaction.json`;
}

/** The file of messages that an accepted file is read with. */
export function sessionFileOf(segments: readonly string[]): string[] {
  if (segments.at(-1)?.endsWith(MESSAGES)) return [...segments];
  return [...segments.slice(0, -1), `${segments.at(-2)}${MESSAGES}`];
}

function filesOf(path: string) {
  const sessionId = basename(dirname(path));
  const stem = join(dirname(path), sessionId);
  return { sessionId, manifest: `${stem}.json`, compaction: `${stem}.compaction.json` };
}

function endOfCopy(messages: readonly unknown[]): number {
  return messages.findIndex((message) => contentText(objectOf(message).content).startsWith(END_OF_COPY));
}

export function sessionStreams(path: string): StreamIdentity[] {
  const { sessionId, manifest, compaction } = filesOf(path);
  const name = basename(path, MESSAGES);
  const messages = readMessages(path);
  if (messages.length === 0) return [];
  if (name !== sessionId) return [{ sessionId, role: `agent/${name}`, ...assembledFrom([path]) }];

  const { metadata, prompt, interactive } = readManifest(manifest);
  const { title, git } = objectOf(metadata);
  // A title that only repeats a prompt is left out: in a fork, it would outlive its forgotten parent.
  const isCopied = title === prompt || stringOf(title)?.endsWith(" (fork)");
  // These change as the session goes on, which in a line would count as a rewrite of the whole.
  const details = { title: isCopied ? undefined : title, branch: objectOf(git).branch, interactive };
  const role = endOfCopy(messages) < 0 ? "main" : "main/resumed";
  return [
    { sessionId, role, ...assembledFrom([path, manifest, compaction]) },
    { sessionId, role: "side/details", format: "json", excerpt: JSON.stringify(details) },
  ];
}

/** The session's lines: where it ran, and then its messages, with the latest compaction's summary among them. */
export function sessionLines(path: string, { role }: StreamIdentity): string[] {
  const files = filesOf(path);
  const isChild = role.startsWith("agent/");
  const messages = readMessages(path);
  if (messages.length === 0) return [];
  const { cwd, started_at, metadata } = readManifest(files.manifest);
  const forkedFrom = stringOf(objectOf(objectOf(metadata).fork).forkedFromSessionId);
  const header = { type: "session", cwd, ...(!isChild && { timestamp: started_at, forkedFrom }) };

  // The rest of this file is copies of messages that the model is still sent.
  const { content, damage } = isChild ? { content: undefined, damage: [] } : readSideFile(files.compaction);
  const compaction = objectOf(content);
  const summaries = arrayOf(compaction.messages)
    .map(objectOf)
    .flatMap((message) => {
      const { kind, generatedAt } = objectOf(message.metadata);
      return kind === "compaction_summary"
        ? { ...message, id: `summary-${generatedAt}`, ts: generatedAt }
        : [];
    });
  const records = messages
    .toSpliced(countOf(compaction.source_message_count), 0, ...summaries)
    .map((each) => (isObject(each) ? { type: "message", ...each, ...(isChild && { byAgent: true }) } : each));
  return [header, ...records.slice(endOfCopy(records) + 1), ...damage].map((record) =>
    JSON.stringify(record),
  );
}
