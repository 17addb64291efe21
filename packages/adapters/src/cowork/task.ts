import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "@backtrail/schema/files";
import type { ReadEvent } from "../contract.js";
import { jsonFacts } from "../parsing/documents.js";
import { arrayOf, isObject, jsonOf, stringOf } from "../parsing/fields.js";

export const TASK_ROLE = "side/task.json";

/** All that is taken from a task's file. It also holds the account, the system prompt and the settings of servers. */
interface Task {
  cliSessionId: string | undefined;
  title: string | undefined;
  userSelectedFolders: string[];
}

/** Undefined when there is no such file. */
export function readTask(file: string): Task | undefined {
  if (!existsSync(file)) return undefined;
  const task = jsonOf(decodeText(readFileSync(file)));
  if (!isObject(task)) throw new Error(`${file}, which names the task's project, is not a JSON object`);
  return {
    cliSessionId: stringOf(task.cliSessionId),
    title: stringOf(task.title),
    userSelectedFolders: arrayOf(task.userSelectedFolders).flatMap((folder) => stringOf(folder) ?? []),
  };
}

/** The folders that the user gave the task, or null without its file. The transcript's own is in a virtual machine. */
export function foldersOfTranscript(path: string): string[] | null {
  // It lies in `<task>/.claude/projects/<directory>/`.
  return readTask(`${join(path, "..", "..", "..", "..")}.json`)?.userSelectedFolders ?? null;
}

export function taskEvents(text: string): ReadEvent[] {
  return jsonFacts(text, null, (task) => ({
    title: stringOf(task.title),
    movedTo: stringOf(arrayOf(task.userSelectedFolders)[0]),
  }));
}
