import { readFileSync } from "node:fs";
import { parseLine } from "@backtrail/adapters";
import type { SessionRecord } from "@backtrail/store";
import { contentOf, generationsOf, type Stream } from "../export/streams.js";
import { textsOf } from "../ingest/source-frames.js";
import type { Settings } from "../settings.js";
import type { Changes, Client, Fields } from "./clients/client.js";
import { clientOf, placeOf, presentAmong } from "./places.js";

const TIMESTAMP = '"timestamp":"';

/** One of the client's files. */
export interface PlannedFile {
  sessionId: string;
  role: string;
  path: string;
  /** Null when the client has the file. */
  content: Buffer | null;
  /** The client has the file, but a copy from elsewhere goes further. */
  isBehind: boolean;
  droppedThinking: number;
  droppedInstructions: number;
}

/** The files of one session, as they would be written. */
export function planFiles(
  settings: Settings,
  session: SessionRecord,
  streams: readonly Stream[],
  wantedCwd: string | undefined,
): PlannedFile[] {
  const { provider, sessionId } = session;
  const recorded = (role: string) =>
    streams.flatMap(({ descriptor }) => (descriptor.role === role ? descriptor.sourcePath : []));
  // What is missing from a session that the client still has belongs beside the rest.
  const cwd = presentAmong(settings, provider, recorded("main")) ? session.cwd : (wantedCwd ?? session.cwd);
  return latestCopies(streams).flatMap((stream) => {
    const { role } = stream.descriptor;
    const place = placeOf(settings, stream, cwd);
    if (place === null) return [];
    const present = presentAmong(settings, provider, [...recorded(role), place]);
    const counts = { droppedThinking: 0, droppedInstructions: 0 };
    const changes = { isImported: stream.isImported, move: mover(session.cwd, cwd), ...counts };
    const content = present ? null : edited(clientOf(provider), stream, changes);
    const { droppedThinking, droppedInstructions } = changes;
    const ownTime = present && recorded(role).length > 1 ? lastTimeIn(readFileSync(present)) : "";
    const isBehind = ownTime !== "" && ownTime < lastTimeIn(stream.chunks.at(-1)?.content);
    return {
      sessionId,
      role,
      isBehind,
      path: present ?? place,
      content,
      droppedThinking,
      droppedInstructions,
    };
  });
}

/** Of the copies of a stream, from several machines or imports, the one whose conversation goes furthest. */
function latestCopies(streams: readonly Stream[]): Stream[] {
  const oldestFirst = streams
    .flatMap((stream) =>
      stream.chunks.slice(-1).map((last) => ({ stream, last, time: lastTimeIn(last.content) })),
    )
    .sort((a, b) => a.time.localeCompare(b.time) || a.last.modifiedAt - b.last.modifiedAt);
  const latest = new Map(oldestFirst.map(({ stream }) => [stream.descriptor.role, stream]));
  return streams.filter((stream) => latest.get(stream.descriptor.role) === stream);
}

/** Every client stamps its records alike. A file's own time is only that of its last copying. */
function lastTimeIn(content: Buffer | undefined): string {
  const at = content?.lastIndexOf(TIMESTAMP) ?? -1;
  return at < 0 ? "" : (content?.toString("latin1", at + TIMESTAMP.length, at + TIMESTAMP.length + 24) ?? "");
}

function mover(from: string, to: string): Changes["move"] {
  return (path) =>
    from !== "" && path.startsWith(from) && /^[/\\]?$/.test(path.charAt(from.length))
      ? to + path.slice(from.length)
      : path;
}

function edited(client: Client, stream: Stream, changes: Changes): Buffer {
  const content = contentOf(generationsOf(stream).at(-1) ?? []);
  const { format } = stream.descriptor;
  if (format === "text" && client.editDocument)
    return Buffer.from(client.editDocument(content.toString(), changes));
  if (format !== "lines") return content;
  const edit = client.editor(changes);
  const lines = textsOf(content, format).flatMap((line) => {
    const result = editedLine(line, edit);
    // What cannot be read here cannot be checked, and the client might make more of it.
    if (!result) return changes.isImported ? [] : line;
    return result.isChanged || changes.isImported ? (result.json ?? []) : line;
  });
  return Buffer.concat(lines.map((line) => Buffer.from(`${line}\n`)));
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
