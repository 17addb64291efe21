import { ActivityStore, peekProjection, withProjection } from "@backtrail/store/projections";
import { activityLock, besideIndex } from "../../core/beside-index.js";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import { lacksSignals } from "../../ingest/digests/signals.js";
import { building, CHEAP_PARTS, updateStore } from "../../ingest/digests/update.js";

/** The activity store, up to date with the index if it could be written. */
export interface Activity {
  store: ActivityStore;
  workspace: Workspace;
  /** The store is on disk, but this process cannot write there now. */
  isReadOnly: boolean;
  /** It lacks the newest history of the index. */
  isStale: boolean;
}

type ActivityReader<Result> = (activity: Activity) => Result | Promise<Result>;

/** Builds or updates the activity store, and runs `use` under its lock. Calls must not nest. */
export async function withActivity<Result>(
  core: Core,
  task: TaskOptions,
  use: ActivityReader<Result>,
): Promise<Result> {
  return withActivityOf(await core.readable(), task, use);
}

/** {@link withActivity}, for a workspace that is known to be readable. */
export async function withActivityOf<Result>(
  workspace: Workspace,
  task: TaskOptions,
  use: ActivityReader<Result>,
): Promise<Result> {
  return (await access(workspace, task, Infinity, use))?.result as Result;
}

/**
 * Like {@link withActivity}, but it never waits, and never reads more than `mostParts` parts. With a larger backlog
 * it uses the store as it stands, or returns null if there is no whole one.
 */
export async function withActivityIfCheap<Result>(
  core: Core,
  use: ActivityReader<Result>,
  mostParts = CHEAP_PARTS,
): Promise<Result | null> {
  if (building.has(core.workspace)) return null;
  return (await access(core.workspace, {}, mostParts, use))?.result ?? null;
}

/** For background upkeep: brings a store that exists up to date, and builds one only if that is cheap. */
export async function keepActivityCurrent(core: Core, use: ActivityReader<void> = () => {}): Promise<void> {
  const exists = peekProjection(ActivityStore, besideIndex(core.workspace, "activity"), () => true);
  await withActivityIfCheap(core, use, exists ? Number.MAX_SAFE_INTEGER : CHEAP_PARTS);
}

function access<Result>(
  workspace: Workspace,
  task: TaskOptions,
  mostParts: number,
  use: ActivityReader<Result>,
) {
  const position = () => workspace.read(({ snapshot }) => snapshot.changes.position());
  const request = {
    ...besideIndex(workspace, "activity"),
    basis: () => position().identity,
    lock: { path: activityLock(workspace) },
    isImpatient: mostParts !== Infinity,
    mayCreate: () => position().nextPart <= mostParts,
    signal: task.signal,
  };
  return withProjection(ActivityStore, request, async (store, access) => {
    const isReadOnly = access !== "writable";
    if (!isReadOnly) await updateStore(workspace, store, task, { mostParts });
    // Another process finds signals last, and half of them would give a wrong answer.
    if (!store.value("isComplete") || (access === "busy" && lacksSignals(store))) return null;
    const isStale = store.value("nextPart") !== position().nextPart || lacksSignals(store);
    return { result: await use({ store, workspace, isReadOnly, isStale }) };
  });
}
