// The task folders of Roo Code, of Cline's extension before version 4, and of Cline's CLI before version 3.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import { contentText } from "../parsing/text.js";
import { assembledFrom } from "../reading/whole.js";
import type { StreamIdentity } from "../stream.js";
import { readManifest, readMessages, readSideFile } from "./documents.js";
import { taskRecords } from "./task-records.js";

const CONVERSATION = "api_conversation_history.json";
const DISPLAY = "ui_messages.json";
const HISTORY_ITEM = "history_item.json";
/** A workspace of several folders has a name here, and no path. */
const DIRECTORY = /^# Current (?:Working|Workspace) Directory \(((?:\/|\\\\|[A-Za-z]:).*)\) Files$/m;

export function acceptsTask([top, id, name, ...below]: readonly string[], isDirectory: boolean): boolean {
  if (top !== "tasks" || id?.startsWith(".") || below.length > 0) return false;
  return isDirectory ? name === undefined : name === CONVERSATION || name === DISPLAY;
}

/** The conversation that an accepted file is read with. */
export function taskFileOf(segments: readonly string[]): string[] {
  return [...segments.slice(0, -1), CONVERSATION];
}

export function isTaskFile(path: string): boolean {
  return path.endsWith(CONVERSATION);
}

/** A subtask of Roo Code's is a sub-agent of the task that it descends from. */
export function taskStreams(path: string): StreamIdentity[] {
  if (!existsSync(path)) return noConversation(path);
  const folder = dirname(path);
  const id = basename(folder);
  const { rootTaskId, parentTaskId } = readManifest(join(folder, HISTORY_ITEM));
  const sessionId = stringOf(rootTaskId) ?? stringOf(parentTaskId) ?? id;
  const role = sessionId === id ? "main" : `agent/${id}`;
  return [{ sessionId, role, ...assembledFrom([path, join(folder, DISPLAY)]) }];
}

/** The task's lines: where it ran, and then its records. */
export function taskLines(path: string, { sessionId, role }: StreamIdentity): string[] {
  const folder = dirname(path);
  const id = basename(folder);
  const messages = readMessages(path);
  if (messages.length === 0) return noConversation(path);
  const { content: shown, damage } = readSideFile(join(folder, DISPLAY));
  const { workspace, parentTaskId } = readManifest(join(folder, HISTORY_ITEM));
  const header = {
    type: "session",
    taskId: id,
    cwd: stringOf(workspace) ?? directoryIn(messages[0]) ?? listedDirectory(folder),
    parentAgentId: parentTaskId === sessionId ? undefined : parentTaskId,
  };
  const records = taskRecords(id, messages, arrayOf(shown).map(objectOf), role !== "main");
  return [header, ...records, ...damage].map((record) => JSON.stringify(record));
}

/**
 * Nothing, for a task that has not begun.
 *
 * @throws When the user was shown messages, so that the task is reported and read once it has its conversation.
 */
function noConversation(path: string): [] {
  const display = join(dirname(path), DISPLAY);
  if (!existsSync(display) || readMessages(display).length === 0) return [];
  throw new Error(`${path} is missing or empty, and its task cannot be read from ${DISPLAY} alone.`);
}

/** The client describes the workspace in the last block of the first message. */
function directoryIn(message: unknown): string | undefined {
  const text = contentText(objectOf(message).content);
  return DIRECTORY.exec(text.slice(text.lastIndexOf("<environment_details>")))?.[1];
}

function listedDirectory(folder: string): string | undefined {
  const { content } = readSideFile(join(folder, "..", "..", "state", "taskHistory.json"));
  const tasks = arrayOf(content).map(objectOf);
  return stringOf(tasks.find(({ id }) => id === basename(folder))?.cwdOnTaskInitialization);
}
