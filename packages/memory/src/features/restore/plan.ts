import { readFileSync } from "node:fs";
import { parseLine, readLines } from "@backtrail/adapters";
import type { SessionRecord } from "@backtrail/store";
import { textsOf } from "../../core/parts/source-frames.js";
import type { View } from "../../core/workspace.js";
import { contentOf, generationsOf, type Stream } from "../../read/streams.js";
import type { Changes, Client, Fields } from "./clients/client.js";
import { clientOf, placeOf, presentAmong } from "./places.js";
import { conversationOf, hasLost, isMessage, type Line, linesOf } from "./transcript.js";

/**
 * How the client's file compares with the archive.
 *
 * - `behind`: a copy from elsewhere goes further.
 * - `damaged`: it has lost messages, and was perhaps begun anew. `blank`: it has lost everything.
 * - `foreign`: it is something other than a transcript.
 */
export type FileState = "missing" | "whole" | "behind" | "damaged" | "blank" | "foreign";

/** One of the client's files. */
export interface PlannedFile {
  sessionId: string;
  role: string;
  path: string;
  state: FileState;
  /** Null when the client's file stays as it is. */
  content: Buffer | null;
  /** The client's file that must make room. */
  replaces: string | null;
  droppedThinking: number;
  droppedInstructions: number;
}

type Plan = Pick<PlannedFile, "state" | "content">;

/** The files of one session, as they would be written. */
export function planFiles(
  view: View,
  session: SessionRecord,
  streams: readonly Stream[],
  wantedCwd: string | undefined,
): PlannedFile[] {
  const { settings } = view;
  const { provider, sessionId } = session;
  const copiesOf = (role: string) => streams.filter(({ descriptor }) => descriptor.role === role);
  const recorded = (role: string) => copiesOf(role).map(({ descriptor }) => descriptor.sourcePath);
  // What is missing from a session that the client still has belongs beside the rest.
  const cwd = presentAmong(settings, provider, recorded("main")) ? session.cwd : (wantedCwd ?? session.cwd);
  return [...new Set(streams.map(({ descriptor }) => descriptor.role))].flatMap((role) => {
    const copies = copiesOf(role)
      .filter(({ chunks }) => chunks.length > 0)
      .sort((a, b) => (a.chunks.at(-1)?.modifiedAt ?? 0) - (b.chunks.at(-1)?.modifiedAt ?? 0));
    const newest = copies.at(-1);
    const place = newest && placeOf(settings, newest, cwd);
    if (!newest || !place) return [];
    const present = presentAmong(settings, provider, [...recorded(role), place]);
    const changes = {
      isImported: false,
      move: mover(session.cwd, cwd),
      droppedThinking: 0,
      droppedInstructions: 0,
    };
    const { state, content } =
      newest.descriptor.format === "lines"
        ? planTranscript(view, newest, copies, present, changes)
        : planDocument(newest, present, changes);
    if (!content && !present) return [];
    const replaces = content && present ? present : null;
    const path = replaces?.replace(/\.zst$/, "") ?? present ?? place;
    const { droppedThinking, droppedInstructions } = changes;
    return { sessionId, role, path, state, content, replaces, droppedThinking, droppedInstructions };
  });
}

function planTranscript(
  { settings, machines }: View,
  { descriptor }: Stream,
  copies: readonly Stream[],
  present: string | undefined,
  changes: Changes,
): Plan {
  const client = clientOf(descriptor.provider);
  const read = (texts: string[], isImported?: boolean) =>
    linesOf(settings.adapters.get(descriptor.provider), descriptor, texts, isImported);
  const lastTime = (lines: readonly Line[]) => lines.findLast(({ time }) => time)?.time ?? "";
  // A file's own time is only that of its last copying, so the records say which copy goes furthest.
  const archived = copies
    .map((copy) => {
      const states = generationsOf(copy).map((chunks) =>
        read(textsOf(contentOf(chunks), "lines"), copy.isImported),
      );
      return { copy, lines: conversationOf(client, states) };
    })
    .sort((a, b) => lastTime(a.lines).localeCompare(lastTime(b.lines)));
  const whole = conversationOf(
    client,
    archived.map(({ lines }) => lines),
  );
  if (!present) return { state: "missing", content: edited(client, whole, changes) };

  const current = read(textsIn(present));
  const hasLostOwn = archived.some(
    ({ copy: { file = "", isImported, descriptor }, lines }) =>
      !isImported &&
      machines.isOwn(file.slice(0, file.indexOf("/"))) &&
      descriptor.sourcePath.replace(/\.zst$/, "") === present.replace(/\.zst$/, "") &&
      hasLost(client, lines, current),
  );
  if (!hasLostOwn && (current.some(isMessage) || !whole.some(isMessage)))
    return { state: hasLost(client, whole, current) ? "behind" : "whole", content: null };
  const isBlank = current.every(({ text }) => text === "");
  if (!isBlank && !current.some(({ text }) => text.trimStart().startsWith("{")))
    return { state: "foreign", content: null };
  const content = edited(client, conversationOf(client, [whole, current]), changes);
  return { state: isBlank ? "blank" : "damaged", content };
}

function textsIn(path: string): string[] {
  if (!path.endsWith(".zst")) return textsOf(readFileSync(path), "lines");
  const texts: string[] = [];
  try {
    for (const { lines } of readLines(path))
      for (const line of lines) texts.push(Buffer.isBuffer(line) ? line.toString() : "");
  } catch {
    // It is judged as a file that ends in mid-record, and so is kept beside what is restored.
    texts.push("{");
  }
  return texts;
}

/** The latest snapshot of a side file that is neither blank nor the mere start of the one before. */
function planDocument(stream: Stream, present: string | undefined, changes: Changes): Plan {
  const isBlank = (content: Buffer) => content.every((byte) => byte === 0);
  const content = generationsOf(stream)
    .map(contentOf)
    .reduce((earlier, later) => (isBlank(later) || earlier.indexOf(later) === 0 ? earlier : later));
  if (present && (isBlank(content) || !isBlank(readFileSync(present))))
    return { state: "whole", content: null };
  const { editDocument } = clientOf(stream.descriptor.provider);
  const isEdited = stream.descriptor.format === "text" && editDocument;
  return {
    state: present ? "blank" : "missing",
    content: isEdited ? Buffer.from(editDocument(content.toString(), changes)) : content,
  };
}

function mover(from: string, to: string): Changes["move"] {
  return (path) =>
    from !== "" && path.startsWith(from) && /^[/\\]?$/.test(path.charAt(from.length))
      ? to + path.slice(from.length)
      : path;
}

/** Null when there is nothing to write. */
function edited(client: Client, lines: readonly Line[], changes: Changes): Buffer | null {
  changes.isImported = lines.some(({ isImported }) => isImported);
  const edit = client.editor(changes);
  const texts = lines.flatMap(({ text }) => {
    const result = editedLine(text, edit);
    // What cannot be read here cannot be checked, and the client might make more of it.
    if (!result) return changes.isImported || text === "" ? [] : text;
    return result.isChanged || changes.isImported ? (result.json ?? []) : text;
  });
  return texts.length > 0 ? Buffer.concat(texts.map((text) => Buffer.from(`${text}\n`))) : null;
}

/** Null for a line that is no record, or is nested too deeply to be written again. */
function editedLine(line: string, edit: ReturnType<Client["editor"]>) {
  const record = parseLine(line);
  if (typeof record === "string") return null;
  try {
    const before = JSON.stringify(record);
    const result = edit(record as Fields);
    const json = result && JSON.stringify(result);
    return { json, isChanged: json !== before };
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
