import { digestEvent } from "@backtrail/activity/digests";
import type { SessionKey } from "@backtrail/schema";
import { projectOf } from "@backtrail/schema/log";
import {
  type ActivityStore,
  type IndexPosition,
  type SessionUpdate,
  sourceOf,
} from "@backtrail/store/projections";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import type { DigestTask } from "./session.js";
import { type DigestJob, digestSession } from "./session.js";

/** Below this, starting threads costs more than they save. */
const PARTS_FOR_WORKERS = 8000;
const COMMIT_MS = 1000;
const EVENTS_AT_ONCE = 2000;

/** What stands between the store and the index. */
export interface Backlog {
  position: IndexPosition;
  changed: DigestJob[];
  removed: SessionKey[];
  /** About how many parts and events must be read. */
  size: number;
}

/** Compares the index with a store that was built from it, or with none. */
export function backlogOf(workspace: Workspace, store: ActivityStore | null): Backlog {
  return workspace.read(({ snapshot: { changes } }) => {
    const position = changes.position();
    const { rows, stamps } = changes.sessions();
    const { changed, removed } = store?.compare(stamps) ?? { changed: [...stamps.keys()], removed: [] };
    // A session can gain parts and keep its stamp.
    const nextPart = store?.value<number>("nextPart") ?? position.nextPart;
    const grown = new Set(changes.sessionsFrom(nextPart));
    const names = new Set([...changed, ...[...rows].flatMap(([name, row]) => (grown.has(row) ? name : []))]);
    const keyOf = (name: string) => sourceOf(name) as SessionKey;
    const jobs = [...names].map((name) => ({
      row: rows.get(name) as number,
      stamp: stamps.get(name) as string,
      known: store?.turnStamps(keyOf(name)) ?? [],
    }));
    const unread = changes.countParts(
      jobs.map(({ row }) => row),
      store?.value("isComplete") ? nextPart : 0,
    );
    const size = unread + changes.countEvents(store?.value<number>("lastEvent"));
    return { position, changed: jobs, removed: removed.map(keyOf), size };
  });
}

/** Works off a backlog, committing as it goes, so that a run that is cut short is resumed. */
export async function updateStore(
  workspace: Workspace,
  store: ActivityStore,
  { position, changed, removed, size }: Backlog,
  task: TaskOptions,
): Promise<void> {
  store.setValue("nextPart", store.value<number>("nextPart") ?? position.nextPart);
  for (const session of removed) store.removeSession(session);
  await digestSessions(workspace, store, changed, size, task).catch((error) => {
    // A signal stops the work only between two sessions.
    if (task.signal?.aborted && error === task.signal.reason) store.commit();
    throw error;
  });
  followEvents(workspace, store);
  store.setValue("nextPart", position.nextPart);
  store.setValue("revision", position.revision);
  store.setValue("isComplete", 1);
  store.commit();
}

async function digestSessions(
  workspace: Workspace,
  store: ActivityStore,
  jobs: DigestJob[],
  size: number,
  { onProgress, signal }: TaskOptions,
): Promise<void> {
  let [done, committedAt, pausedAt] = [0, Date.now(), Date.now()];
  const save = (update: SessionUpdate | null) => {
    if (update) store.saveSession(update);
    if (Date.now() - committedAt >= COMMIT_MS) {
      store.commit();
      committedAt = Date.now();
    }
    onProgress?.({ phase: "digesting", done: ++done, total: jobs.length });
  };
  if (size >= PARTS_FOR_WORKERS && jobs.length > 1 && !workspace.isInMemory) {
    const { runInWorkers } = await import("../../ingest/workers/pool.js");
    return runInWorkers<DigestTask>(
      { task: "digest", setup: workspace.settings.env, jobs, adapters: workspace.settings.adapterModules },
      save,
      signal,
    );
  }
  for (const job of jobs) {
    signal?.throwIfAborted();
    save(workspace.read((view) => digestSession(view, job)));
    if (Date.now() - pausedAt > 50) {
      await new Promise(setImmediate);
      pausedAt = Date.now();
    }
  }
}

function followEvents(workspace: Workspace, store: ActivityStore): void {
  const roots = new Map<string, string>();
  const rootOf = (cwd: string) => {
    if (!roots.has(cwd)) roots.set(cwd, projectOf(cwd).root);
    return roots.get(cwd) ?? cwd;
  };
  workspace.read(({ snapshot: { changes } }) => {
    let last = store.value<number>("lastEvent") ?? 0;
    for (let more = true; more; ) {
      const events = changes.eventsAfter(last, EVENTS_AT_ONCE);
      for (const { event } of events) store.saveEvent(digestEvent(event, rootOf));
      last = events.at(-1)?.part ?? last;
      more = events.length === EVENTS_AT_ONCE;
    }
    store.setValue("lastEvent", last);
    if (store.countEvents() === changes.countEvents()) return;
    const kept = new Set(changes.eventIds());
    for (const eventId of store.eventIds()) if (!kept.has(eventId)) store.removeEvent(eventId);
  });
}
