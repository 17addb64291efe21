import { join } from "node:path";
import type { ReadEvent, TranscriptAdapter } from "@backtrail/adapters";
import { writeAtomic } from "@backtrail/schema/files";
import { machineOf, type Tombstone, Tombstones } from "@backtrail/schema/log";
import { Archive, type SessionKey } from "@backtrail/store";
import { readIfThere } from "../custody/files.js";
import { encodeLog, parseLog } from "../custody/logs.js";
import { withWriterLock } from "../refresh/lock.js";
import type { Settings } from "../settings.js";
import type { Workspace } from "../workspace.js";
import { frameLines, recordsOf } from "./lines.js";
import { type HeldSession, heldSessions, streamsOf } from "./sessions.js";
import {
  contentHashOf,
  idHashOf,
  keyHashOf,
  messageHashOf,
  packHashes,
  TOMBSTONE_LOG,
  TRACE_LOG,
  TRACE_VERSION,
  type Trace,
} from "./traces.js";

/** A shorter title is a common word as likely as not. */
const SHORTEST_TITLE = 8;

/** All that one `forget` stores. */
export interface TombstoneRecords {
  tombstone: Tombstone;
  traces: Trace[];
}

/** Makes the records that forget these sessions, and whatever else `what` names. It stores nothing. */
export function prepareTombstone(
  settings: Settings,
  held: readonly HeldSession[],
  named: readonly HeldSession[],
  what: { projects?: string[]; before?: string; text?: string } = {},
): TombstoneRecords {
  const archive = new Archive(settings.paths.archive);
  // Codex gives a sub-agent an id of its own, under which hooks may log.
  const sessions = named.flatMap((session) => [
    session.sessionId,
    ...(settings.adapters.get(session.provider)?.globalKeys ? [] : streamsOf(archive, session)).flatMap(
      ({ stream }) => (stream.role.startsWith("agent/") ? stream.role.slice("agent/".length) : []),
    ),
  ]);
  const tombstone = Tombstones.create({
    ...what,
    sessions: sessions.length > 0 ? [...new Set(sessions)] : undefined,
  });

  const parents = new Map(held.map(({ sessionId, parentSessionId }) => [sessionId, parentSessionId]));
  const ancestorsOf = (sessionId: string) => {
    const chain = new Set([sessionId]);
    for (const id of chain) chain.add(parents.get(id) ?? id);
    return [...chain].slice(1);
  };
  const forks = held.flatMap(({ sessionId, parentSessionId }) =>
    parentSessionId ? { sessionId, ancestors: ancestorsOf(sessionId) } : [],
  );
  const traces = named.flatMap((session, position): Trace | [] => {
    const { provider, sessionId } = session;
    const adapter = settings.adapters.get(provider);
    if (!adapter) return [];
    const ancestors = ancestorsOf(sessionId);
    const mine = contentsOf(archive, adapter, [session], sessionId);
    // What it inherited is its ancestors', and stays as long as they do.
    const theirs = contentsOf(
      archive,
      adapter,
      ancestors.map((id) => ({ provider, sessionId: id })),
      sessionId,
    );
    return {
      event_id: `${tombstone.event_id}-${position}`,
      type: "tombstone_trace",
      timestamp: tombstone.timestamp,
      tombstone_version: TRACE_VERSION,
      provider,
      forgotten: sessionId,
      ancestors,
      forks: forks.flatMap((fork) => (fork.ancestors.includes(sessionId) ? fork.sessionId : [])),
      own: packHashes(
        [...mine.ids, ...mine.contents].filter((hash) => !theirs.ids.has(hash) && !theirs.contents.has(hash)),
      ),
      inherited: packHashes([...mine.ids].filter((hash) => theirs.ids.has(hash))),
      titles: [...mine.titles].flatMap((text) =>
        theirs.titles.has(text) ? [] : (Tombstones.create({ text }).text ?? []),
      ),
      turns: session.turnPositions(),
    };
  });
  return { tombstone, traces };
}

/** The hashes of what a fork could copy from these sessions. */
function contentsOf(
  archive: Archive,
  adapter: TranscriptAdapter,
  sessions: readonly SessionKey[],
  salt: string,
) {
  const found = { ids: new Set<string>(), contents: new Set<string>(), titles: new Set<string>() };
  const note = (event: ReadEvent) => {
    if (
      event.type === "part" &&
      (event.part.type === "prompt" || event.part.type === "reply") &&
      event.part.text
    )
      found.contents.add(messageHashOf(event.part.text, salt));
    if (event.type === "part" && !adapter.globalKeys) found.contents.add(keyHashOf(event.key, salt));
    if (event.type !== "facts") return;
    for (const title of [event.facts.title, event.facts.customTitle])
      if (title && title.length >= SHORTEST_TITLE) found.titles.add(title);
  };
  for (const { file, stream } of sessions.flatMap((session) => streamsOf(archive, session))) {
    if (stream.role.startsWith("main")) {
      const parser = adapter.createParser(stream);
      for (const [record] of recordsOf(frameLines(() => archive.read(file)))) {
        const id = idHashOf(adapter, record);
        if (id) found.ids.add(id);
        else found.contents.add(contentHashOf(adapter, record, salt));
        parser.push(record).forEach(note);
      }
    } else if (stream.format === "json" || stream.format === "text") {
      for (const frame of archive.read(file))
        if (frame.type === "data") adapter.readDocument(stream, String(frame.content())).forEach(note);
    }
  }
  return found;
}

/** Stores a records. Writing its tombstone is the moment of no return. The caller holds the writer's lock. */
export function storeTombstone({ env, paths }: Settings, { tombstone, traces }: TombstoneRecords): void {
  const add = (name: string, records: readonly object[]) => {
    const path = join(paths.data, "events", machineOf(env).id, name);
    const lines = [
      ...parseLog(readIfThere(path), path).lines,
      ...records.map((record) => JSON.stringify(record)),
    ];
    writeAtomic(path, encodeLog({ revision: 0, lines }));
  };
  if (traces.length > 0) add(TRACE_LOG, traces);
  add(TOMBSTONE_LOG, [tombstone]);
}

/**
 * Forgets by id the sessions that a forgotten project or period covers, and that its machine never saw.
 * The index must be up to date. Returns whether there were any; a refresh then removes them.
 */
export function forgetCovered(workspace: Workspace, signal: AbortSignal | undefined): Promise<boolean> {
  return withWriterLock(workspace, signal, () => {
    const tombstones = Tombstones.read(workspace.settings.env);
    if (!tombstones.list.some(({ projects, before }) => projects || before)) return false;
    const held = heldSessions(workspace);
    const named = held.filter(
      (session) => tombstones.covers(session) && !tombstones.covers({ sessionId: session.sessionId }),
    );
    if (named.length > 0)
      storeTombstone(workspace.settings, prepareTombstone(workspace.settings, held, named));
    return named.length > 0;
  });
}
