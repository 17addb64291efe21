// A log starts with the whole chat, and each later line changes one place in it. A snapshot is such a start alone.

import { parseLine, parseRecords } from "@backtrail/schema";
import { statOf } from "@backtrail/schema/files";
import { arrayOf, isObject, numberOf, objectOf } from "../parsing/fields.js";
import { readWhole } from "../reading/whole.js";
import type { TranscriptRecord } from "../stream.js";

const KIND = { start: 0, set: 1, push: 2, delete: 3 };

/** A request as it last stood, its removal from the chat, or a line that could not be applied. */
export type Happening =
  { request: TranscriptRecord } | { removed: TranscriptRecord } | { unreadable: string };

/** A chat as it is now, and all that its files still tell of its requests, in order. */
export interface Chat {
  state: TranscriptRecord;
  history: Happening[];
}

type Container = Record<string | number, unknown>;

/** @throws When the file holds something else than a chat. */
export function readChat(path: string): Chat {
  const replay = new Replay();
  if (path.endsWith(".json")) {
    const text = readWhole(path);
    if (text.trim() !== "" && !replay.start(parseLine(text)))
      throw new Error(`${path} is cut short, or is no chat of VS Code: it has no "requests".`);
    return replay;
  }
  const snapshot = path.slice(0, -1);
  if (statOf(snapshot)?.isFile()) replay.start(parseLine(readWhole(snapshot)));
  const lines = readWhole(path).split("\n");
  for (const [at, line] of lines.entries()) {
    const { records, isDamaged } = parseRecords(line);
    const isApplied = records.map((entry) => replay.apply(entry)).every(Boolean);
    // The last line may still be being written.
    if (isApplied && (!isDamaged || at === lines.length - 1)) continue;
    // The start of a chat and the state of its input box name the user's account, so those are only reported.
    replay.history.push({ unreadable: /"inputState"|"kind": ?0/.test(line) ? "{}" : line });
  }
  if (!replay.hasStarted && replay.history.length > 0)
    throw new Error(`${path} is damaged at its start, or is no chat of VS Code: no line holds "requests".`);
  return replay;
}

class Replay implements Chat {
  state: Container = {};
  readonly history: Happening[] = [];
  hasStarted = false;
  #present = new Map<unknown, { request: TranscriptRecord }>();

  start(chat: unknown): boolean {
    if (!isObject(chat) || !Array.isArray(chat.requests)) return false;
    this.state = chat;
    this.hasStarted = true;
    this.#noteRequests();
    return true;
  }

  apply({ kind, k, v, i }: TranscriptRecord): boolean {
    if (kind === KIND.start) return this.start(v);
    const path = arrayOf(k);
    const last = path.at(-1);
    let parent: unknown = this.state;
    for (const key of path.slice(0, -1)) parent = isPlace(parent, key) ? parent[key as string] : undefined;
    if (!this.hasStarted || !isPlace(parent, last)) return false;
    const key = last as string;
    if (kind === KIND.push) parent[key] = [...arrayOf(parent[key]).slice(0, numberOf(i)), ...arrayOf(v)];
    else if (kind === KIND.set || kind === KIND.delete) parent[key] = v;
    else return false;
    if (path[0] === "requests" && path.length <= 2) this.#noteRequests();
    return true;
  }

  /** Editing a request, trying it again and going back to a checkpoint all take requests off the list. */
  #noteRequests(): void {
    const before = this.#present;
    const requests = arrayOf(this.state.requests).filter(isObject);
    this.#present = new Map(
      requests.map((request, at) => {
        const id = request.requestId ?? at;
        return [id, Object.assign(before.get(id) ?? {}, { request })];
      }),
    );
    for (const [id, { request }] of before)
      if (!this.#present.has(id)) this.history.push({ removed: request });
    for (const [id, added] of this.#present) if (!before.has(id)) this.history.push(added);
  }
}

/** Whether a key leads into the chat's own data, and not into a prototype or far past the end of a list. */
function isPlace(parent: unknown, key: unknown): parent is Container {
  if (Array.isArray(parent)) return typeof key === "number" && key >= 0 && key <= parent.length;
  return parent === objectOf(parent) && typeof key === "string" && !(key in Object.prototype);
}
