import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BacktrailError } from "../error.js";
import type { BacktrailEvent } from "../events/envelope.js";
import { EVENT_FORMAT, isLogHeader } from "../events/header.js";
import { contentId, randomId } from "../ids.js";
import { isRecord } from "../record.js";
import { dataDirectory, type Env } from "./directories.js";
import { isMissing } from "./files.js";
import { FORGOTTEN, findTexts, maskTexts, printOf, type TextPrint } from "./forgotten-text.js";

const TOMBSTONE_VERSION = 1;

/** The record of one `forget`: a line of `events/<machine>/tombstones.jsonl`. */
export interface Tombstone {
  event_id: string;
  type: "tombstone";
  timestamp: string;
  /** The format of this record. */
  tombstone_version: number;
  /** The ids of sessions, and of their sub-agents. */
  sessions?: string[];
  /** Hashes of project names and ids. What they held up to `timestamp` is forgotten. */
  projects?: string[];
  /** What ended before this time is forgotten. */
  before?: string;
  /** A text's length in bytes, and a salted hash of it. */
  text?: { length: number; salt: string; hash: string };
}

/** What has been forgotten, and the checks that keep it out. They cost nothing when nothing has been. */
export class Tombstones {
  /** Stands where something was forgotten. */
  static readonly MASK = FORGOTTEN;
  /** The records that these checks follow. */
  readonly list: readonly Tombstone[];
  readonly #sessions: Set<string>;
  readonly #prints: TextPrint[];
  readonly #rules: Tombstone[];

  constructor(list: readonly Tombstone[]) {
    this.list = list;
    this.#sessions = new Set(list.flatMap(({ sessions }) => sessions ?? []));
    this.#prints = list.flatMap(({ text }) => text ?? []);
    this.#rules = list.filter(({ projects, before }) => projects || before);
  }

  /**
   * Reads those of every machine.
   *
   * @throws `BacktrailError` `newer_format` or `damaged_file`, since going on would let forgotten things back in.
   */
  static read(env: Env): Tombstones {
    const events = join(dataDirectory(env), "events");
    const files = (unlessMissing(() => readdirSync(events)) ?? [])
      .sort()
      .map((machine) => join(events, machine, "tombstones.jsonl"));
    return new Tombstones(
      files.flatMap((file) => Tombstones.parse(unlessMissing(() => readFileSync(file, "utf8")) ?? "", file)),
    );
  }

  /** The records in the text of one file. It throws as `read` does. */
  static parse(text: string, file: string): Tombstone[] {
    return text.split("\n").flatMap((line, index) => (line.trim() ? parseLine(line, file, index + 1) : []));
  }

  /** Makes a record, and stores nothing. It holds neither the text nor the projects' names. */
  static create(what: {
    sessions?: string[];
    projects?: string[];
    before?: string;
    text?: string;
  }): Tombstone {
    const id = `evt-${randomId()}`;
    return {
      event_id: id,
      type: "tombstone",
      timestamp: new Date().toISOString(),
      tombstone_version: TOMBSTONE_VERSION,
      sessions: what.sessions,
      projects: what.projects?.map((name) => projectHash(id, name)),
      before: what.before,
      text: what.text === undefined ? undefined : printOf(what.text),
    };
  }

  /** Whether any text has been forgotten. */
  get hasTexts(): boolean {
    return this.#prints.length > 0;
  }

  /** Whether a session or event is forgotten: by its id, its project or its age. Times are epoch milliseconds. */
  covers(item: {
    sessionId?: string;
    project?: string;
    projectId?: string;
    startedAt?: number | null;
    lastAt?: number | null;
  }): boolean {
    if (item.sessionId !== undefined && this.#sessions.has(item.sessionId)) return true;
    return this.#rules.some(({ event_id: id, timestamp, projects, before }) => {
      if (before && (item.lastAt ?? Infinity) < Date.parse(before)) return true;
      if (!projects || (item.startedAt ?? 0) >= Date.parse(timestamp)) return false;
      return [item.project, item.projectId].some((name) => name && projects.includes(projectHash(id, name)));
    });
  }

  /** Whether an event is forgotten whole. One that is not may still need `maskJson`. */
  coversEvent(event: BacktrailEvent): boolean {
    if (this.list.length === 0) return false;
    const time = event.timestamp === undefined ? undefined : Date.parse(event.timestamp);
    // These say something of today, however old they are: what was done to history, and a session's tags.
    const isLasting = /^(?:audit_|session_(?:tag|archive)$)/.test(event.type);
    return this.covers({
      sessionId: event.session_id,
      project: event.project,
      projectId: event.project_id,
      startedAt: time,
      lastAt: isLasting ? undefined : time,
    });
  }

  /** Whether these bytes hold a forgotten text, as written or in any JSON escaping. */
  holdsText(bytes: Buffer): boolean {
    return this.hasTexts && findTexts(bytes, this.#prints).length > 0;
  }

  /** Masks forgotten texts in plain text or bytes. It returns its argument when there are none. */
  mask<Content extends string | Buffer>(content: Content): Content {
    return this.#masked(content, false);
  }

  /** The same for JSON, which stays valid. */
  maskJson<Content extends string | Buffer>(content: Content): Content {
    return this.#masked(content, true);
  }

  #masked<Content extends string | Buffer>(content: Content, isJson: boolean): Content {
    if (!this.hasTexts) return content;
    const bytes = typeof content === "string" ? Buffer.from(content) : (content as Buffer);
    const masked = maskTexts(bytes, this.#prints, isJson);
    if (masked === bytes) return content;
    return (typeof content === "string" ? masked.toString() : masked) as Content;
  }
}

function projectHash(salt: string, name: string): string {
  return contentId(`${salt} ${name.toLowerCase()}`);
}

function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

function parseLine(line: string, file: string, number: number): Tombstone[] {
  let value: unknown;
  try {
    value = JSON.parse(line.trim());
  } catch {
    // Reported below.
  }
  const isNewer = isLogHeader(value)
    ? value.backtrail_log > EVENT_FORMAT
    : isRecord(value) && Number(value.tombstone_version) > TOMBSTONE_VERSION;
  if (isNewer)
    throw new BacktrailError("newer_format", `${file} was written by a newer release. Upgrade Backtrail.`);
  if (isLogHeader(value)) return [];
  if (isTombstone(value)) return [value];
  throw new BacktrailError(
    "damaged_file",
    `Line ${number} of ${file} is damaged. It says what was forgotten: copy the file from another machine, or delete the line and run that \`backtrail forget\` again.`,
  );
}

function isTombstone(value: unknown): value is Tombstone {
  if (!isRecord(value) || value.tombstone_version !== TOMBSTONE_VERSION) return false;
  const { event_id: id, timestamp, sessions = [], projects = [], before = timestamp, text } = value;
  const isTime = (time: unknown) => typeof time === "string" && !Number.isNaN(Date.parse(time));
  const isNames = (names: unknown) =>
    Array.isArray(names) && names.every((name) => typeof name === "string" && name !== "");
  const isPrint = (print: unknown) =>
    isRecord(print) &&
    Number.isSafeInteger(print.length) &&
    Number(print.length) > 0 &&
    typeof print.salt === "string" &&
    typeof print.hash === "string" &&
    /^[\da-f]{32} [\da-f]{68}$/.test(`${print.salt} ${print.hash}`);
  return (
    typeof id === "string" &&
    [timestamp, before].every(isTime) &&
    [sessions, projects].every(isNames) &&
    (text === undefined || isPrint(text))
  );
}
