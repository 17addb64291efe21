// What sync, forget and redact tell the index of their changes, so that the next refresh costs only what they touched.
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { cursorAt } from "@backtrail/adapters";
import type { Outdated } from "@backtrail/archive";
import type { SessionKey } from "@backtrail/schema";
import { removeTree } from "@backtrail/schema/files";
import { failureOf, type IndexWriter, removeIndex, rewriteDatabase } from "@backtrail/store";
import { ActivityStore, openProjection } from "@backtrail/store/projections";
import { activityLock } from "../../core/beside-index.js";
import { type Pending, type RefreshNotes, readNotes } from "../../core/notes.js";
import type { Workspace } from "../../core/workspace.js";
import { waitForLock } from "./lock.js";

/** From this many sessions on, a new index is cheaper than taking out most of the old one. */
const MANY_SESSIONS = 200;
const UNREAD = { offset: 0, line: 0, check: "" };

/** Has the next refresh compare these sessions' archive files with the index. Default: look at every file. */
export function expectSessions(workspace: Workspace, sessions?: readonly SessionKey[]): void {
  amend(workspace, (notes) =>
    sessions ? { pending: withMore(notes, { sessions }) } : { sources: "", token: 0 },
  );
}

/**
 * Takes history out of the index and of all that lies beside it. The next refresh reads what is left of it, and then
 * erases the index's old bytes. The caller holds the writer's lock.
 *
 * @param outdated - Default: everything.
 */
export async function discard(workspace: Workspace, outdated?: Outdated): Promise<void> {
  const { index } = workspace.settings.paths;
  // The lock is needed because its holder could write a new file from what it has read of the old ones.
  const lock = await waitForLock(workspace, undefined, activityLock(workspace));
  try {
    const activity = join(dirname(index), "activity.db");
    const isPartial = outdated !== undefined && discardFromIndex(workspace, outdated);
    if (!isPartial) workspace.createIndex();
    const kept =
      isPartial && discardFromActivity(workspace, activity, outdated) ? [index, activity] : [index];
    for (const name of readdirSync(dirname(index))) {
      const path = join(dirname(index), name);
      // A database takes its journals with it, and compiled code holds no history.
      if (
        kept.includes(path) ||
        name.endsWith(".v8") ||
        existsSync(/^(.*\.db)-(?:wal|shm)$/.exec(path)?.[1] ?? "")
      )
        continue;
      if (name.endsWith(".db") && statSync(path).isFile()) removeIndex(path);
      else removeTree(path);
    }
  } finally {
    if (lock !== "readOnly") lock();
  }
}

/** False when the index must go whole. */
function discardFromIndex(workspace: Workspace, { sessions, eventIds }: Outdated): boolean {
  const isMost = () =>
    sessions.length * 2 > (workspace.index()?.read((snapshot) => snapshot.sessions.keys().length) ?? 0);
  if (sessions.length >= MANY_SESSIONS && unlessDamaged(isMost) !== false) return false;
  return amend(workspace, (notes, writer) => {
    for (const session of sessions) writer.removeSession(session);
    const removed = writer.removeEvents(eventIds);
    if (removed) return { pending: withMore(notes, { sessions, eventIds: removed, mustErase: true }) };
    writer.clearEvents();
    const events = Object.fromEntries(Object.keys(notes.events).map((path) => [path, UNREAD]));
    return { events, pending: { ...withMore(notes, { sessions, mustErase: true }), eventIds: [] } };
  });
}

/** False when the store must go whole. */
function discardFromActivity(workspace: Workspace, path: string, { eventIds }: Outdated): boolean {
  const isCleaned = unlessDamaged(() =>
    workspace.index()?.read(({ changes }) => {
      const store = openProjection(ActivityStore, path, changes.position().identity);
      try {
        store?.discardOutdated(changes, eventIds);
        store?.commit();
        return store !== null;
      } finally {
        store?.close();
      }
    }),
  );
  return Boolean(isCleaned) && canCopy(() => rewriteDatabase(path));
}

/** Keeps the index's place in a log that is rewritten. If that fails, the next refresh reads all logs again. */
export async function followLog(
  workspace: Workspace,
  path: string,
  replace: (offset: number) => Promise<number>,
): Promise<void> {
  const cursor = unlessDamaged(() => workspace.index()?.read(readNotes)?.events[path]);
  const fits = cursor && cursor.offset > 0 && cursorAt(path, cursor.offset)?.check === cursor.check;
  const offset = await replace(fits ? cursor.offset : 0);
  const moved = fits && cursorAt(path, offset);
  if (moved) amend(workspace, ({ events }) => ({ events: { ...events, [path]: moved } }));
}

/**
 * Ends a refresh after a `discard`: no byte of what was taken out stays in the index's files.
 *
 * @returns False when the index must be built anew instead.
 */
export function eraseDiscarded(workspace: Workspace): boolean {
  const isErased = canCopy(() => {
    workspace.index()?.writer().erase();
    workspace.rewriteIndex();
  });
  const rest = (pending?: Pending) =>
    pending?.sessions.length ? { ...pending, mustErase: false } : undefined;
  return isErased && amend(workspace, ({ pending }) => ({ pending: rest(pending) }));
}

/** A database that is damaged, or whose copy does not fit on the disk, can still be deleted. */
function canCopy(copy: () => void): boolean {
  try {
    copy();
    return true;
  } catch (error) {
    if (failureOf(error) !== "full" && failureOf(error) !== "corrupt") throw error;
    return false;
  }
}

function withMore({ pending }: RefreshNotes, more: Partial<Pending>): Pending {
  const sessions = [...(pending?.sessions ?? []), ...(more.sessions ?? [])];
  return {
    sessions: [
      ...new Map(
        sessions.map(({ provider, sessionId }) => [`${provider} ${sessionId}`, { provider, sessionId }]),
      ).values(),
    ],
    eventIds: [...(pending?.eventIds ?? []), ...(more.eventIds ?? [])],
    mustErase: Boolean(pending?.mustErase || more.mustErase),
  };
}

/** Changes the index together with its notes. False when there is no whole index, so that a refresh looks at everything. */
function amend(
  workspace: Workspace,
  change: (notes: RefreshNotes, writer: IndexWriter) => Partial<RefreshNotes>,
): boolean {
  const isAmended = unlessDamaged(() => {
    const index = workspace.index();
    const notes = index?.read(readNotes);
    if (!index || !notes?.complete) return false;
    const writer = index.writer();
    try {
      writer.setNote("refresh", JSON.stringify({ ...notes, ...change(notes, writer) }));
      writer.commit();
      return true;
    } finally {
      writer.rollback();
    }
  });
  return isAmended ?? false;
}

/** Damage must not stop a `forget`: the file is replaced instead. */
function unlessDamaged<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (failureOf(error) !== "corrupt") throw error;
    return undefined;
  }
}
