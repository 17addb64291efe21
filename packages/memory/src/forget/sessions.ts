import type { TranscriptAdapter } from "@backtrail/adapters";
import { type Env, readEvents } from "@backtrail/schema/log";
import { Archive, type SessionKey, type StreamDescriptor } from "@backtrail/store";
import type { TurnPosition } from "@backtrail/store/internal";
import { titleOf } from "../sessions/sessions.js";
import type { Workspace } from "../workspace.js";
import { frameLines, recordsOf } from "./lines.js";
import { archivedSessions } from "./sweep.js";

/** A session that this machine holds. Times are epoch milliseconds. */
export interface HeldSession extends SessionKey {
  project: string;
  projectId: string;
  title: string;
  parentSessionId: string | null;
  startedAt: number | null;
  lastAt: number | null;
  turnPositions(): TurnPosition[];
}

const UNKNOWN: Omit<HeldSession, keyof SessionKey> = {
  project: "",
  projectId: "",
  title: "",
  parentSessionId: null,
  startedAt: null,
  lastAt: null,
  turnPositions: () => [],
};

/** Every session of the index, and those that only the archive has, such as excluded ones. */
export function heldSessions(workspace: Workspace): HeldSession[] {
  const indexed = workspace.read(({ snapshot }) =>
    snapshot.sessions.keys().flatMap(({ id }): HeldSession | [] => {
      const record = snapshot.sessions.get(id);
      if (!record) return [];
      const turnPositions = () => workspace.read((view) => view.snapshot.turnPositions(id));
      return { ...record, title: titleOf(record), lastAt: record.lastAt ?? record.modifiedAt, turnPositions };
    }),
  );
  const known = new Set(indexed.map(({ provider, sessionId }) => `${provider} ${sessionId}`));
  const { paths, adapters } = workspace.settings;
  const archive = new Archive(paths.archive);
  const others = archivedSessions(archive).filter(
    ({ provider, sessionId }) => !known.has(`${provider} ${sessionId}`),
  );
  return [...indexed, ...others.map((key) => readSession(archive, adapters.get(key.provider), key))];
}

/** The sessions of which only events are left, such as imported prompts whose transcript the client had deleted. */
export async function loggedSessions(env: Env, held: readonly HeldSession[]): Promise<HeldSession[]> {
  const known = new Set(held.map(({ sessionId }) => sessionId));
  const found: HeldSession[] = [];
  for await (const { session_id: sessionId, provider, project = "" } of readEvents({ env })) {
    if (!sessionId || known.has(sessionId)) continue;
    known.add(sessionId);
    found.push({ ...UNKNOWN, sessionId, provider: provider ?? "unknown", project });
  }
  return found;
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

function readSession(archive: Archive, adapter: TranscriptAdapter | undefined, key: SessionKey): HeldSession {
  const streams = streamsOf(archive, key);
  const { project = "", projectId = "" } = streams.find(({ stream }) => stream.origin)?.stream.origin ?? {};
  const positions: TurnPosition[] = [];
  const session: HeldSession = { ...UNKNOWN, ...key, project, projectId, turnPositions: () => positions };
  for (const { file, stream } of streams) {
    const parser = stream.format === "lines" ? adapter?.createParser(stream) : undefined;
    if (!parser) continue;
    for (const [record] of recordsOf(frameLines(() => archive.read(file)))) {
      for (const event of parser.push(record)) {
        if (event.type === "part" && event.timestamp !== null) {
          session.startedAt = Math.min(session.startedAt ?? Infinity, event.timestamp);
          session.lastAt = Math.max(session.lastAt ?? 0, event.timestamp);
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
