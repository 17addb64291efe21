import { digestEvent } from "@backtrail/activity/digests";
import type { BacktrailEvent } from "@backtrail/schema";
import { projectOf } from "@backtrail/schema/log";
import {
  type ActivityStore,
  type Backlog,
  backlogOf,
  type DigestJob,
  partsIn,
  type SessionUpdate,
} from "@backtrail/store/projections";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import { roomForWorkers } from "../workers/room.js";
import { type DigestTask, digestSession, fromArchive } from "./session.js";
import { detectorFor, followSignals, saveWithSignals } from "./signals.js";

/** A backlog of this many parts takes about a tenth of a second. */
export const CHEAP_PARTS = 2000;
/** Below this, starting threads costs more than they save. */
const PARTS_FOR_WORKERS = 8000;
const COMMIT_MS = 1000;

/** A turn of more parts than this takes longer to digest than a search takes. */
const LONG_TURN_PARTS = 500;

/** How much an update may cost. */
interface Limits {
  /** With more parts than this to read, it does nothing. */
  mostParts?: number;
  /** A search waits for it, so a long turn that has only grown keeps its digest, and so do the signals of an old catalogue. */
  isHurried?: boolean;
}

/** Workspaces whose store is in a long build. */
export const building = new WeakSet<Workspace>();

/** Brings the store up to date with the index, committing as it goes, so that a run that is cut short is resumed. */
export async function updateStore(
  workspace: Workspace,
  store: ActivityStore,
  task: TaskOptions,
  { mostParts = Infinity, isHurried = false }: Limits,
): Promise<void> {
  const backlog = workspace.read(({ snapshot: { changes } }) =>
    store.value("revision") === changes.position().revision ? null : backlogOf(changes, store),
  );
  if (backlog) {
    if (backlog.size > mostParts) return;
    if (backlog.size > CHEAP_PARTS) building.add(workspace);
    await workOff(workspace, store, backlog, task, isHurried).finally(() => building.delete(workspace));
  }
  followSignals(store, workspace.settings.config, task, isHurried ? CHEAP_PARTS : mostParts);
}

async function workOff(
  workspace: Workspace,
  store: ActivityStore,
  { position, changed, removed }: Backlog,
  task: TaskOptions,
  isHurried: boolean,
): Promise<void> {
  const canWait = ({ turns, outdated }: DigestJob) =>
    isHurried && outdated.length > 0 && turns.some(({ size }) => size > LONG_TURN_PARTS);
  const due = changed.filter((job) => !canWait(job));
  store.setValue("nextPart", store.value<number>("nextPart") ?? position.nextPart);
  for (const session of removed) store.removeSession(session);
  await digestSessions(workspace, store, due, task).catch((error) => {
    // A signal stops the work only between two sessions.
    if (task.signal?.aborted && error === task.signal.reason) store.commit();
    throw error;
  });
  workspace.read(({ snapshot }) => store.followEvents(snapshot.changes, eventDigester()));
  if (due.length === changed.length) {
    store.setValue("nextPart", position.nextPart);
    store.setValue("revision", position.revision);
    store.setValue("isComplete", 1);
  }
  store.commit();
}

async function digestSessions(
  workspace: Workspace,
  store: ActivityStore,
  jobs: DigestJob[],
  { onProgress, signal }: TaskOptions,
): Promise<void> {
  const { config, env, adapterModules } = workspace.settings;
  const unread = jobs.filter(({ turns }) => turns.length > 0);
  const size = partsIn(jobs);
  let [done, committedAt, pausedAt] = [0, Date.now(), Date.now()];
  const save = (update: SessionUpdate | null) => {
    if (update) saveWithSignals(store, config, update);
    if (Date.now() - committedAt >= COMMIT_MS) {
      store.commit();
      committedAt = Date.now();
    }
    if (update?.turns.length !== 0) onProgress?.({ phase: "digesting", done: ++done, total: unread.length });
  };
  const needsWorkers =
    size >= PARTS_FOR_WORKERS && unread.length > 1 && !workspace.isInMemory && roomForWorkers() > 0;
  const detect = detectorFor(config);
  for (const job of needsWorkers ? jobs.filter(({ turns }) => turns.length === 0) : jobs) {
    signal?.throwIfAborted();
    save(workspace.read((view) => digestSession(view, job, fromArchive(view, detect))));
    if (Date.now() - pausedAt > 50) {
      await new Promise(setImmediate);
      pausedAt = Date.now();
    }
  }
  if (!needsWorkers) return;
  const { runInWorkers } = await import("../workers/pool.js");
  await runInWorkers<DigestTask>(
    { task: "digest", setup: env, jobs: unread, adapters: adapterModules },
    save,
    signal,
    1 + size / PARTS_FOR_WORKERS,
  );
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
