import { projectOf } from "@backtrail/schema/log";
import type { ActivityStore, ActivityWriter, IndexPosition, SessionUpdate } from "@backtrail/store/internal";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import { digestEvent } from "./event.js";
import type { DigestTask } from "./session.js";
import { type DigestJob, digestSession } from "./session.js";

/** Below this, starting threads costs more than they save. */
const PARTS_FOR_WORKERS = 8000;
const COMMIT_MS = 1000;
const EVENTS_AT_ONCE = 2000;

/** What stands between the store and the index. */
export interface Backlog {
  position: IndexPosition;
  /** Rows of the index, the newest sessions first. */
  changed: number[];
  removed: number[];
  /** About how many parts and events must be read. */
  size: number;
}

/** Compares the index with a store that was built from it, or with none. */
export function backlogOf(workspace: Workspace, store: ActivityStore | null): Backlog {
  return workspace.read(({ snapshot: { changes } }) => {
    const position = changes.position();
    const rowOf = (stamp: string) => Number.parseInt(stamp, 10);
    const known = new Set(store?.writer().sessionStamps());
    const fresh = changes.stamps().flatMap((stamp) => (known.delete(stamp) ? [] : rowOf(stamp)));
    const nextPart = store?.note<number>("nextPart") ?? position.nextPart;
    const changed = new Set([...fresh, ...changes.sessionsFrom(nextPart)]);
    const unread = changes.countParts([...changed], store?.note("isComplete") ? nextPart : 0);
    return {
      position,
      changed: [...changed],
      removed: [...known].map(rowOf).filter((row) => !changed.has(row)),
      size: unread + changes.countEvents(store?.note<number>("lastEvent")),
    };
  });
}

/** Works off a backlog, committing as it goes, so that a run that is cut short is resumed. The caller holds the lock. */
export async function updateStore(
  workspace: Workspace,
  store: ActivityStore,
  { position, changed, removed, size }: Backlog,
  task: TaskOptions,
): Promise<void> {
  const writer = store.writer();
  try {
    writer.setNote("identity", position.identity);
    writer.setNote("nextPart", store.note<number>("nextPart") ?? position.nextPart);
    for (const row of removed) writer.removeSession(row);
    const jobs = changed.map((row) => ({ row, known: writer.turnStamps(row) }));
    await digestSessions(workspace, writer, jobs, size, task);
    followEvents(workspace, writer, store.note<number>("lastEvent") ?? 0);
    writer.setNote("nextPart", position.nextPart);
    writer.setNote("revision", position.revision);
    writer.setNote("isComplete", 1);
    writer.commit();
  } catch (error) {
    // A signal stops the work only between two sessions.
    if (task.signal?.aborted && error === task.signal.reason) writer.commit();
    throw error;
  } finally {
    writer.rollback();
  }
}

async function digestSessions(
  workspace: Workspace,
  writer: ActivityWriter,
  jobs: DigestJob[],
  size: number,
  { onProgress, signal }: TaskOptions,
): Promise<void> {
  let [done, committedAt, pausedAt] = [0, Date.now(), Date.now()];
  const save = (update: SessionUpdate | null) => {
    if (update) writer.saveSession(update);
    if (Date.now() - committedAt >= COMMIT_MS) {
      writer.commit();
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

function followEvents(workspace: Workspace, writer: ActivityWriter, lastEvent: number): void {
  const roots = new Map<string, string>();
  const rootOf = (cwd: string) => {
    if (!roots.has(cwd)) roots.set(cwd, projectOf(cwd).root);
    return roots.get(cwd) ?? cwd;
  };
  workspace.read(({ snapshot: { changes } }) => {
    let last = lastEvent;
    for (let more = true; more; ) {
      const events = changes.eventsAfter(last, EVENTS_AT_ONCE);
      for (const { event } of events) writer.saveEvent(digestEvent(event, rootOf));
      last = events.at(-1)?.part ?? last;
      more = events.length === EVENTS_AT_ONCE;
    }
    writer.setNote("lastEvent", last);
    if (writer.countEvents() === changes.countEvents()) return;
    const kept = new Set(changes.eventIds());
    for (const eventId of writer.eventIds()) if (!kept.has(eventId)) writer.removeEvent(eventId);
  });
}
