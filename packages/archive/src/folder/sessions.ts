import type { SessionKey, StreamDescriptor } from "@backtrail/schema";
import type { TurnPosition } from "../forget/traces.js";
import { Archive } from "../frames/archive.js";
import type { DataFolder, FolderSettings, HeldSession } from "./data-folder.js";
import { frameLines, recordsOf } from "./lines.js";
import { loggedEvents } from "./own-files.js";
import type { TranscriptFormat } from "./transcript-format.js";

export const UNKNOWN: Omit<HeldSession, keyof SessionKey> = {
  project: "",
  projectId: "",
  title: () => "",
  parentSessionId: null,
  startedAt: null,
  lastAt: null,
  turnPositions: () => [],
};

/** Each session once, however many machines have it. */
export function archivedSessions(archive: Archive): SessionKey[] {
  return [
    ...new Map([...archive.sessions()].map((key) => [`${key.provider} ${key.sessionId}`, key])).values(),
  ];
}

/** Each archive file of a session, with what it is. */
export function streamsOf(
  archive: Archive,
  session: SessionKey,
): { file: string; stream: StreamDescriptor }[] {
  return archive.files(session).map(({ file }) => {
    const [first] = archive.read(file);
    return {
      file,
      stream: first?.type === "stream" ? first.descriptor : archive.describeByName(session, file),
    };
  });
}

/** Describes a session from its archive files alone. */
function readSession(archive: Archive, adapter: TranscriptFormat | undefined, key: SessionKey): HeldSession {
  const streams = streamsOf(archive, key);
  const placed = streams.flatMap(({ file }) => archive.descriptions(file)).filter(({ origin }) => origin);
  // A session that moved belongs to the place that its main transcript names last.
  const { project = "", projectId = "" } =
    (placed.findLast(({ role }) => role === "main") ?? placed[0])?.origin ?? {};
  const positions: TurnPosition[] = [];
  const session: HeldSession = { ...UNKNOWN, ...key, project, projectId, turnPositions: () => positions };
  const noteTime = (time: number) => {
    session.startedAt = Math.min(session.startedAt ?? Infinity, time);
    session.lastAt = Math.max(session.lastAt ?? 0, time);
  };
  for (const { file, stream } of streams) {
    const parser = stream.format === "lines" ? adapter?.createParser(stream) : undefined;
    // Without its adapter, a session is dated by when its files were written.
    for (const frame of adapter ? [] : archive.read(file))
      if (frame.type === "data") noteTime(frame.descriptor.modifiedAt);
    if (!parser) continue;
    for (const [record] of recordsOf(frameLines(() => archive.read(file)))) {
      for (const event of parser.push(record)) {
        if (event.type === "part" && event.timestamp !== null) {
          noteTime(event.timestamp);
        } else if (event.type === "facts" && event.agentId === null) {
          session.parentSessionId = event.facts.forkedFrom ?? session.parentSessionId;
        } else if (event.type === "turn" && event.agentId === null && event.position !== null) {
          positions.push([event.position, session.lastAt, 0]);
        }
      }
    }
  }
  return session;
}

/** Every session that the folder's owner knows, and those that only the archive has, such as excluded ones. */
export function heldSessions({ paths, formats, owner }: DataFolder): HeldSession[] {
  const indexed = owner.sessions();
  const known = new Set(indexed.map(({ provider, sessionId }) => `${provider} ${sessionId}`));
  const archive = new Archive(paths.archive);
  const others = archivedSessions(archive).filter(
    ({ provider, sessionId }) => !known.has(`${provider} ${sessionId}`),
  );
  return [...indexed, ...others.map((key) => readSession(archive, formats(key.provider), key))];
}

/**
 * The sessions of which only events are left, such as imported prompts whose transcript the client had deleted.
 *
 * @param mayMatter - Picks the runs of lines to read.
 */
export function loggedSessions(
  settings: FolderSettings,
  held: readonly HeldSession[],
  mayMatter?: (bytes: Buffer) => boolean,
): HeldSession[] {
  const known = new Set(held.map(({ sessionId }) => sessionId));
  const found: HeldSession[] = [];
  for (const { session_id: sessionId, provider, project = "" } of loggedEvents(settings, mayMatter)) {
    if (!sessionId || known.has(sessionId)) continue;
    known.add(sessionId);
    found.push({ ...UNKNOWN, sessionId, provider: provider ?? "unknown", project });
  }
  return found;
}
