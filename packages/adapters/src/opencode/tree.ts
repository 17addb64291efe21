// Before its database, OpenCode kept a file for each session, message and part below `storage/`.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isObject, jsonOf, objectOf, stringOf, timeOf } from "../parsing/fields.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { type SessionHead, type StoredMessage, sessionLines, streamOfSession } from "./records.js";

/** The parts of a message are not measured, and a size only serves to show progress. */
const TYPICAL_MESSAGE_BYTES = 6000;

/** @param folder - `storage/message/<session>`, here and below. */
export function treeStreams(folder: string): StreamIdentity[] {
  const files = jsonFilesIn(folder);
  if (files.length === 0) return [];
  const updated = files.reduce((latest, file) => Math.max(latest, statSync(file).mtimeMs), 0);
  const assembled = { modifiedAt: Math.floor(updated), size: files.length * TYPICAL_MESSAGE_BYTES };
  const place = streamOfSession(ownHead(folder), (id) => headOf(folder, id));
  return [{ ...place, format: "lines", assembled }];
}

export function treeLines(folder: string, isChild: boolean): string[] {
  const messages = jsonFilesIn(folder).map((file): StoredMessage => {
    const data = contentOf(file);
    const id = stringOf(objectOf(data).id) ?? basename(file, ".json");
    const parts = isName(id) ? jsonFilesIn(join(folder, "..", "..", "part", id)).map(contentOf) : [];
    const created = timeOf(objectOf(objectOf(data).time).created) ?? 0;
    return { id, created, updated: statSync(file).mtimeMs, data, parts };
  });
  if (messages.length === 0) return [];
  // A message without a time stays after the message that precedes it by file name.
  messages.forEach((message, at) => {
    message.created ||= messages[at - 1]?.created ?? 0;
  });
  return sessionLines(
    ownHead(folder),
    messages.sort((a, b) => a.created - b.created),
    isChild,
  );
}

function ownHead(folder: string): SessionHead {
  return headOf(folder, basename(folder)) ?? { id: basename(folder) };
}

function headOf(folder: string, id: string): SessionHead | undefined {
  const sessions = join(folder, "..", "..", "session");
  const file = (isName(id) ? namesIn(sessions) : [])
    .flatMap((project) => [id, `ses_${id}`].map((name) => join(sessions, project, `${name}.json`)))
    .find(existsSync);
  if (!file) return undefined;
  const session = objectOf(contentOf(file));
  const projectId = stringOf(session.projectID) ?? "";
  const project = join(sessions, "..", "project", `${projectId}.json`);
  const worktree =
    isName(projectId) && existsSync(project) ? objectOf(contentOf(project)).worktree : undefined;
  return {
    id,
    parentID: stringOf(session.parentID),
    directory: stringOf(session.directory ?? worktree),
    title: stringOf(session.title),
    slug: stringOf(session.slug),
    version: stringOf(session.version),
    created: timeOf(objectOf(session.time).created),
  };
}

/** An id from a file's content must not lead out of the tree. */
function isName(id: string): boolean {
  return /^[^./\\][^/\\]*$/.test(id);
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter(isName).sort() : [];
}

function jsonFilesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (name.endsWith(".json") ? join(folder, name) : []));
}

function contentOf(file: string): TranscriptRecord | string {
  const text = readFileSync(file, "utf8");
  const parsed = jsonOf(text);
  return isObject(parsed) ? parsed : text;
}
