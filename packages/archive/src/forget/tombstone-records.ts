import { join } from "node:path";
import { opensTurn, type SessionKey } from "@backtrail/schema";
import { writeAtomic } from "@backtrail/schema/files";
import { machineOf, type Tombstone, Tombstones } from "@backtrail/schema/log";
import type { DataFolder, FolderSettings, HeldSession } from "../folder/data-folder.js";
import { frameLines, recordsOf, timesOf } from "../folder/lines.js";
import { encodeLog, readLog } from "../folder/logs.js";
import { TOMBSTONE_LOG, TRACE_LOG } from "../folder/names.js";
import { loggedEvents } from "../folder/own-files.js";
import { streamsOf } from "../folder/sessions.js";
import type { RecordEvent, TranscriptFormat } from "../folder/transcript-format.js";
import { Archive } from "../frames/archive.js";
import {
  contentHashOf,
  datedKeyHashOf,
  idHashOf,
  keyHashOf,
  messageHashOf,
  packHashes,
  roleHashOf,
  TRACE_VERSION,
  type Trace,
  timeHashOf,
} from "./traces.js";

/** A shorter title is likely to be a common word, which must not be masked in forks. */
const SHORTEST_TITLE = 8;
const END_OF_TIME = "9999-12-31T00:00:00Z";

/** All that one `forget` stores. */
export interface TombstoneRecords {
  tombstone: Tombstone;
  traces: Trace[];
}

/**
 * Makes the records that forget these sessions, and whatever else `what` names. It stores nothing. With a project or
 * a period, all that is held of the sessions goes; with `until`, what is earlier; with neither, their future too.
 */
export function prepareTombstone(
  folder: DataFolder,
  held: readonly HeldSession[],
  named: readonly HeldSession[],
  what: { projects?: string[]; before?: string; until?: string } = {},
): TombstoneRecords {
  const archive = new Archive(folder.paths.archive);
  const limit = what.until ? Date.parse(what.until) : Infinity;
  // Codex gives a sub-agent an id of its own, under which hooks may log.
  const idsOf = (session: HeldSession) => [
    session.sessionId,
    ...(folder.formats(session.provider)?.globalKeys ? [] : streamsOf(archive, session)).flatMap(
      ({ stream }) => (stream.role.startsWith("agent/") ? stream.role.slice("agent/".length) : []),
    ),
  ];
  const spans: NonNullable<Tombstone["spans"]> = Object.fromEntries(
    named.flatMap((session) =>
      idsOf(session).map((id) => [id, [session.startedAt ?? 0, Math.min(session.lastAt ?? 0, limit - 1)]]),
    ),
  );
  const canResume = Boolean(what.projects || what.before || what.until);
  const end = Date.parse(what.before ?? "");
  const kept = held.flatMap(({ sessionId, startedAt }) =>
    (startedAt ?? 0) < end && !Object.hasOwn(spans, sessionId) ? sessionId : [],
  );
  const tombstone = Tombstones.create(
    canResume ? { ...what, spans, ...(kept.length > 0 && { kept }) } : { sessions: Object.keys(spans) },
  );

  const parents = new Map(held.map(({ sessionId, parentSessionId }) => [sessionId, parentSessionId]));
  const ancestorsOf = (sessionId: string) => {
    const chain = new Set([sessionId]);
    for (const id of chain) chain.add(parents.get(id) ?? id);
    return [...chain].slice(1);
  };
  const forks = held.flatMap(({ sessionId, parentSessionId }) =>
    parentSessionId ? { sessionId, ancestors: ancestorsOf(sessionId) } : [],
  );
  const forksOf = (sessionId: string) =>
    forks.flatMap((fork) => (fork.ancestors.includes(sessionId) ? fork.sessionId : []));
  const relativesOf = (sessionId: string) => {
    const root = ancestorsOf(sessionId).at(-1) ?? sessionId;
    return [root, ...forksOf(root)].filter((id) => id !== sessionId);
  };
  const traces = named.flatMap((session, position): Trace | [] => {
    const { provider, sessionId } = session;
    const adapter = folder.formats(provider);
    if (!adapter) return [];
    // Where any relative may be the original, each is treated as one, since nothing brings a masked turn back.
    const ancestors = adapter.guessesParent ? relativesOf(sessionId) : ancestorsOf(sessionId);
    const mine = contentsOf(archive, adapter, [session], sessionId, limit);
    const turns = session.turnPositions().filter(([, startedAt]) => (startedAt ?? 0) < limit);
    const until = Date.parse(tombstone.until ?? "");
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
      forks: adapter.guessesParent ? [] : forksOf(sessionId),
      own: packHashes(
        [...mine.ids, ...mine.contents].filter((hash) => !theirs.ids.has(hash) && !theirs.contents.has(hash)),
      ),
      inherited: packHashes([...mine.ids].filter((hash) => theirs.ids.has(hash))),
      titles: [...mine.titles].flatMap((text) =>
        theirs.titles.has(text) ? [] : (Tombstones.create({ text }).text ?? []),
      ),
      turns,
      span: spanOf([...mine.times.values(), session.startedAt, session.lastAt]),
      ...(canResume && {
        held: packHashes([...mine.times].flatMap(([hash, time]) => (time < until ? [] : hash))),
        turnCount: Math.max(mine.turnCount, turns.length),
      }),
    };
  });
  return { tombstone, traces };
}

function spanOf(times: readonly (number | null)[]): [from: number, to: number] {
  const known = times.filter((time): time is number => Number.isFinite(time)).sort((a, b) => a - b);
  return [known[0] ?? 0, known.at(-1) ?? 0];
}

/** The hashes of what these sessions held before `limit`, by which copies of it are known. */
function contentsOf(
  archive: Archive,
  adapter: TranscriptFormat,
  sessions: readonly SessionKey[],
  salt: string,
  limit = Infinity,
) {
  const found = {
    ids: new Set<string>(),
    contents: new Set<string>(),
    titles: new Set<string>(),
    times: new Map<string, number>(),
    turnCount: 0,
  };
  const note = (event: RecordEvent) => {
    if (
      event.type === "part" &&
      (event.part.type === "prompt" || event.part.type === "reply") &&
      event.part.text
    )
      found.contents.add(messageHashOf(event.part.text, salt));
    if (event.type === "part" && !adapter.globalKeys) found.contents.add(keyHashOf(event.key, salt));
    if (
      event.type === "part" &&
      !adapter.globalKeys &&
      event.part.type === "prompt" &&
      event.timestamp !== null
    )
      found.contents.add(datedKeyHashOf(event.key, event.timestamp, salt));
    if (event.type === "turn" && event.agentId === null)
      found.turnCount = Math.max(found.turnCount, event.turn + 1);
    if (event.type !== "facts") return;
    for (const title of [event.facts.title, event.facts.customTitle])
      if (title && title.length >= SHORTEST_TITLE) found.titles.add(title);
  };
  for (const { file, stream } of sessions.flatMap((session) => streamsOf(archive, session))) {
    if (stream.format !== "lines") {
      if (limit === Infinity) found.times.set(roleHashOf(stream.role), Infinity);
      for (const frame of stream.format === "binary" ? [] : archive.read(file))
        if (frame.type === "data" && frame.descriptor.modifiedAt < limit)
          adapter.readDocument(stream, String(frame.content())).forEach(note);
      continue;
    }
    const parser = adapter.createParser(stream);
    for (const [record] of recordsOf(frameLines(() => archive.read(file)))) {
      const times = timesOf(adapter, record);
      if (times.some((time) => time >= limit)) break;
      for (const time of times) found.times.set(timeHashOf(adapter, record, time), time);
      // Forks copy only the main thread.
      if (!stream.role.startsWith("main")) continue;
      const id = idHashOf(adapter, record);
      if (id) found.ids.add(id);
      else found.contents.add(contentHashOf(adapter, record, salt));
      const events = parser.push(record);
      events.forEach(note);
      for (const text of wholeMessagesOf(record, events)) found.contents.add(messageHashOf(text, salt));
    }
  }
  return found;
}

/** The strings of a record that hold a request within the client's own wording, which is how a compaction repeats it. */
function wholeMessagesOf(record: object, events: readonly RecordEvent[]): string[] {
  const opens = events.some(
    (event) => event.type === "part" && (opensTurn(event.part) || event.part.type === "agentMessage"),
  );
  const { message, content } = Object("payload" in record ? record.payload : record);
  return opens
    ? [message, ...[content].flat().map((block) => block?.text)].filter(
        (text) => typeof text === "string" && text.trim(),
      )
    : [];
}

/** Adds the ids of the events that were named but are too recent for `until`, which allows for wrong clocks. */
export function withRecentEvents(settings: FolderSettings, tombstone: Tombstone): Tombstone {
  if (!tombstone.until) return tombstone;
  const byTime = new Tombstones([tombstone]);
  const sessions = Object.keys(tombstone.spans ?? {});
  const named = new Tombstones([{ ...tombstone, sessions, until: tombstone.before ?? END_OF_TIME }]);
  const events = new Set<string>();
  for (const event of loggedEvents(settings))
    if (named.coversEvent(event) && !byTime.coversEvent(event)) events.add(event.event_id);
  return { ...tombstone, events: [...events] };
}

/** Once the tombstone is written, the `forget` cannot be undone. The caller holds the writer's lock. */
export function storeTombstone(
  { env, paths }: FolderSettings,
  { tombstone, traces }: TombstoneRecords,
): void {
  const add = (name: string, records: readonly object[]) => {
    const path = join(paths.data, "events", machineOf(env).id, name);
    const lines = [...readLog(path).lines, ...records.map((record) => JSON.stringify(record))];
    writeAtomic(path, encodeLog({ revision: 0, lines }));
  };
  if (traces.length > 0) add(TRACE_LOG, traces);
  add(TOMBSTONE_LOG, [tombstone]);
}
