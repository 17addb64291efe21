import { readFileSync } from "node:fs";
import { parseLine } from "@backtrail/schema";
import { splitLines } from "@backtrail/schema/files";
import type { RecordedStream, RestoreChanges, RestoredFile, Restorer } from "../client.js";
import type { TranscriptAdapter } from "../contract.js";
import { readLines } from "../reading/lines.js";
import { type ClientFolder, presentAmong, restorePathOf } from "./places.js";
import { conversationOf, hasLost, isMessage, type Line, linesOf } from "./transcript.js";

/** One archived copy of one of a client's files. */
export interface ArchivedStream extends RecordedStream {
  /** Its content before each rewrite and now, the oldest first. */
  generations: readonly Buffer[];
  /** When the file had last changed, as it was first and last archived. In epoch milliseconds. */
  modifiedAt: { first: number; last: number };
  /** It came from an export, and so perhaps from a stranger. */
  isImported: boolean;
  /** This machine archived it. */
  isOwn: boolean;
}

/**
 * How the client's file compares with the archive.
 *
 * - `behind`: a copy from elsewhere goes further.
 * - `damaged`: it has lost messages, and was perhaps begun anew. `blank`: it has lost everything.
 * - `foreign`: it is something other than a transcript.
 */
type FileState = "missing" | "whole" | "behind" | "damaged" | "blank" | "foreign";

/** One of the client's files, and what a restore does with it. */
export interface PlannedFile extends RestoredFile {
  state: FileState;
  /** The client's file that must make room. */
  replaces: string | null;
  droppedThinking: number;
  droppedInstructions: number;
}

type Plan = Pick<PlannedFile, "state" | "content">;

/** The files of one session, as they would be written. None for a client that restores nothing. */
export function planFiles(
  folder: ClientFolder,
  session: { sessionId: string; cwd: string },
  streams: readonly ArchivedStream[],
  wantedCwd?: string,
): PlannedFile[] {
  const { sessionId } = session;
  const restorer = folder.client.restore;
  if (!restorer) return [];
  const copiesOf = (role: string) => streams.filter((stream) => stream.role === role);
  const recorded = (role: string) => copiesOf(role).map(({ sourcePath }) => sourcePath);
  // If the client still has part of the session, the missing files are restored beside that part.
  const cwd = presentAmong(folder, recorded("main")) ? session.cwd : (wantedCwd ?? session.cwd);
  return [...new Set(streams.map(({ role }) => role))].flatMap((role) => {
    const copies = copiesOf(role)
      .filter(({ generations }) => generations.length > 0)
      .sort((a, b) => a.modifiedAt.last - b.modifiedAt.last);
    const newest = copies.at(-1);
    const place = newest && restorePathOf(folder, newest, cwd, newest.modifiedAt.first);
    if (!newest || !place) return [];
    const present = presentAmong(folder, [...recorded(role), place]);
    const changes = {
      isImported: false,
      move: mover(session.cwd, cwd),
      droppedThinking: 0,
      droppedInstructions: 0,
    };
    const { state, content } =
      newest.format === "lines"
        ? planTranscript(folder.adapter, restorer, newest, copies, present, changes)
        : planDocument(restorer, newest, present, changes);
    if (!content && !present) return [];
    const replaces = content && present ? present : null;
    const path = replaces?.replace(/\.zst$/, "") ?? present ?? place;
    const { droppedThinking, droppedInstructions } = changes;
    return { sessionId, role, path, state, content, replaces, droppedThinking, droppedInstructions };
  });
}

function planTranscript(
  adapter: TranscriptAdapter,
  restorer: Restorer,
  newest: ArchivedStream,
  copies: readonly ArchivedStream[],
  present: string | undefined,
  changes: RestoreChanges,
): Plan {
  const read = (texts: string[], isImported?: boolean) =>
    linesOf(adapter, restorer, newest, texts, isImported);
  const lastTime = (lines: readonly Line[]) => lines.findLast(({ time }) => time)?.time ?? "";
  // A file's own time is only that of its last copying, so the records say which copy goes furthest.
  const archived = copies
    .map((copy) => {
      const states = copy.generations.map((content) => read(splitLines(content), copy.isImported));
      return { copy, lines: conversationOf(restorer, states) };
    })
    .sort((a, b) => lastTime(a.lines).localeCompare(lastTime(b.lines)));
  const whole = conversationOf(
    restorer,
    archived.map(({ lines }) => lines),
  );
  if (!present) return { state: "missing", content: edited(restorer, whole, changes) };

  const current = read(textsIn(present));
  const hasLostOwn = archived.some(
    ({ copy, lines }) =>
      !copy.isImported &&
      copy.isOwn &&
      copy.sourcePath.replace(/\.zst$/, "") === present.replace(/\.zst$/, "") &&
      hasLost(restorer, lines, current),
  );
  if (!hasLostOwn && (current.some(isMessage) || !whole.some(isMessage)))
    return { state: hasLost(restorer, whole, current) ? "behind" : "whole", content: null };
  const isBlank = current.every(({ text }) => text === "");
  if (!isBlank && !current.some(({ text }) => text.trimStart().startsWith("{")))
    return { state: "foreign", content: null };
  const content = edited(restorer, conversationOf(restorer, [whole, current]), changes);
  return { state: isBlank ? "blank" : "damaged", content };
}

function textsIn(path: string): string[] {
  if (!path.endsWith(".zst")) return splitLines(readFileSync(path));
  const texts: string[] = [];
  try {
    for (const { lines } of readLines(path))
      for (const line of lines) texts.push(Buffer.isBuffer(line) ? line.toString() : "");
  } catch {
    // This makes the file count as one that ends in mid-record, so that it is kept beside the restored one.
    texts.push("{");
  }
  return texts;
}

/** The latest snapshot of a side file that is neither blank nor the mere start of the one before. */
function planDocument(
  restorer: Restorer,
  stream: ArchivedStream,
  present: string | undefined,
  changes: RestoreChanges,
): Plan {
  const isBlank = (content: Buffer) => content.every((byte) => byte === 0);
  const content = stream.generations.reduce((earlier, later) =>
    isBlank(later) || earlier.indexOf(later) === 0 ? earlier : later,
  );
  if (present && (isBlank(content) || !isBlank(readFileSync(present))))
    return { state: "whole", content: null };
  const text = stream.format === "text" ? restorer.editDocument?.(content.toString(), changes) : undefined;
  return {
    state: present ? "blank" : "missing",
    content: text === undefined ? content : Buffer.from(text),
  };
}

function mover(from: string, to: string): RestoreChanges["move"] {
  return (path) =>
    from !== "" && path.startsWith(from) && /^[/\\]?$/.test(path.charAt(from.length))
      ? to + path.slice(from.length)
      : path;
}

/** Null when there is nothing to write. */
function edited(restorer: Restorer, lines: readonly Line[], changes: RestoreChanges): Buffer | null {
  changes.isImported = lines.some(({ isImported }) => isImported);
  const edit = restorer.editor(changes);
  const texts = lines.flatMap(({ text }) => {
    const result = editedLine(text, edit);
    // What cannot be read here cannot be checked, and the client might make more of it.
    if (!result) return changes.isImported || text === "" ? [] : text;
    return result.isChanged || changes.isImported ? (result.json ?? []) : text;
  });
  return texts.length > 0 ? Buffer.concat(texts.map((text) => Buffer.from(`${text}\n`))) : null;
}

/** Null for a line that is no record, or is nested too deeply to be written again. */
function editedLine(line: string, edit: ReturnType<Restorer["editor"]>) {
  const record = parseLine(line);
  if (typeof record === "string") return null;
  try {
    const before = JSON.stringify(record);
    const result = edit(record);
    const json = result && JSON.stringify(result);
    return { json, isChanged: json !== before };
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
