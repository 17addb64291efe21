import { digestEvent } from "@backtrail/activity/digests";
import type { BacktrailEvent } from "@backtrail/schema";
import { projectOf } from "@backtrail/schema/log";
import {
  type ActivityStore,
  type Backlog,
  backlogOf,
  type DigestJob,
  type SessionUpdate,
} from "@backtrail/store/projections";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import type { DigestTask } from "./session.js";
import { digestSession } from "./session.js";

/** Below this, starting threads costs more than they save. */
const PARTS_FOR_WORKERS = 8000;
const COMMIT_MS = 1000;

/** Compares the index with a store that was built from it, or with none. */
export function backlogIn(workspace: Workspace, store: ActivityStore | null): Backlog {
  return workspace.read(({ snapshot }) => backlogOf(snapshot.changes, store));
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
  workspace.read(({ snapshot }) => store.followEvents(snapshot.changes, eventDigester()));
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

/** Finding a folder's repository reads the disk, so it is done once for each. */
function eventDigester() {
  const roots = new Map<string, string>();
  const rootOf = (cwd: string) => {
    if (!roots.has(cwd)) roots.set(cwd, projectOf(cwd).root);
    return roots.get(cwd) ?? cwd;
  };
  return (event: BacktrailEvent) => digestEvent(event, rootOf);
}
