import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { failureOf, tryLock } from "@backtrail/store";
import { ActivityStore, type IndexPosition } from "@backtrail/store/internal";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import { followSignals } from "./signals.js";
import { backlogOf, updateStore } from "./update.js";

/** A backlog of this many parts takes about a tenth of a second. */
const CHEAP_PARTS = 2000;
/** How long to wait for another process, when there is a whole store to answer from. */
const PATIENCE_MS = 2000;
const RETRY_MS = 50;

/** The activity store, up to date with the index if it could be written. */
export interface Activity {
  store: ActivityStore;
  workspace: Workspace;
  /**
   * A folder for files derived from the store, which the user of an `Activity` may replace and write. Null when
   * they must be kept in memory, or only be read: see `isReadOnly`.
   */
  folder: string | null;
  /** The store is on disk, but this process cannot write there now. */
  isReadOnly: boolean;
  /** It lacks the newest history of the index. */
  isStale: boolean;
}

type Use<Result> = (activity: Activity) => Result | Promise<Result>;

const inMemory = new WeakMap<Workspace, ActivityStore>();
/** Workspaces whose store is in a long build. `withActivityIfCheap` gives up on these, and does not wait. */
const building = new WeakSet<Workspace>();
const queues = new WeakMap<Workspace, Promise<unknown>>();

/** Builds or updates the activity store, and lends it out under its lock. Calls must not nest. */
export async function withActivity<Result>(core: Core, task: TaskOptions, use: Use<Result>): Promise<Result> {
  const lent = await lend(await core.readable(), task, Infinity, use);
  return (lent as { result: Result }).result;
}

/**
 * Like {@link withActivity}, but it never waits, and never reads more than `mostParts` parts. With a larger backlog
 * it lends the store as it stands, or returns null if there is no whole one.
 */
export async function withActivityIfCheap<Result>(
  core: Core,
  use: Use<Result>,
  mostParts = CHEAP_PARTS,
): Promise<Result | null> {
  if (building.has(core.workspace)) return null;
  return (await lend(core.workspace, {}, mostParts, use))?.result ?? null;
}

/** For background upkeep: brings a store that exists up to date, and builds one only if that is cheap. */
export async function keepActivityCurrent(core: Core, use: Use<void> = () => {}): Promise<void> {
  const store = core.workspace.isInMemory ? null : ActivityStore.open(pathOf(core.workspace));
  store?.close();
  await withActivityIfCheap(core, use, store ? Number.MAX_SAFE_INTEGER : CHEAP_PARTS);
}

function pathOf({ settings }: Workspace): string {
  return join(dirname(settings.paths.index), "activity.db");
}

function lend<Result>(workspace: Workspace, task: TaskOptions, mostParts: number, use: Use<Result>) {
  const next = () => lendNow(workspace, task, mostParts, use);
  const done = (queues.get(workspace) ?? Promise.resolve()).then(next, next);
  queues.set(workspace, done);
  return done;
}

async function lendNow<Result>(
  workspace: Workspace,
  task: TaskOptions,
  mostParts: number,
  use: Use<Result>,
): Promise<{ result: Result } | null> {
  const loan = { workspace, task, mostParts, use };
  // With no index there is nothing to keep, and no reason to make a data folder.
  if (workspace.isInMemory || !workspace.index()) return lendFromMemory(loan);
  const path = pathOf(workspace);
  for (const start = Date.now(); ; await sleep(RETRY_MS)) {
    task.signal?.throwIfAborted();
    const lock = await lendUnderLock(loan, path);
    if (typeof lock !== "string") return lock;
    if (lock === "busy" && mostParts === Infinity && Date.now() - start < PATIENCE_MS) continue;
    const store = ActivityStore.open(path);
    try {
      const isWhole = store?.note("isComplete") && store.note("identity") === positionOf(workspace).identity;
      // Signals are found last, and half of them would give a wrong answer.
      if (store && isWhole && !(lock === "busy" && lacksSignals(store)))
        return { result: await use(activityOf(workspace, store, dirname(path), true)) };
    } finally {
      store?.close();
    }
    if (lock === "readOnly") return lendFromMemory(loan);
    if (mostParts !== Infinity) return null;
  }
}

interface Loan<Result> {
  workspace: Workspace;
  task: TaskOptions;
  mostParts: number;
  use: Use<Result>;
}

/** Returns `busy` or `readOnly` if the store cannot be written. A full disk counts as read-only. */
async function lendUnderLock<Result>(loan: Loan<Result>, path: string) {
  try {
    const lock = tryLock(join(loan.workspace.settings.paths.state, "activity.lock"));
    return typeof lock === "function" ? await lendFromDisk(loan, path).finally(lock) : lock;
  } catch (error) {
    if (failureOf(error) !== "full") throw error;
    return "readOnly";
  }
}

async function lendFromMemory<Result>(loan: Loan<Result>): Promise<{ result: Result } | null> {
  const { workspace, use } = loan;
  const store = await updated(loan, inMemory.get(workspace) ?? null, () => {
    inMemory.get(workspace)?.close();
    const created = ActivityStore.create(null);
    inMemory.set(workspace, created);
    return created;
  });
  return store && { result: await use(activityOf(workspace, store, null, false)) };
}

async function lendFromDisk<Result>(loan: Loan<Result>, path: string): Promise<{ result: Result } | null> {
  const { workspace, use } = loan;
  let open = ActivityStore.open(path);
  const create = () => {
    open?.close();
    open = null;
    open = ActivityStore.create(path);
    return open;
  };
  const attempt = async (existing: ActivityStore | null) => {
    const store = await updated(loan, existing, create);
    return store && { result: await use(activityOf(workspace, store, dirname(path), false)) };
  };
  try {
    return await attempt(open).catch((error: NodeJS.ErrnoException) => {
      if (failureOf(error) !== "corrupt" || error.code === "index_damaged") throw error;
      return attempt(null);
    });
  } finally {
    open?.close();
  }
}

/** Null when there is no whole store, and making one would be too much work. */
async function updated<Result>(
  { workspace, task, mostParts }: Loan<Result>,
  existing: ActivityStore | null,
  create: () => ActivityStore,
): Promise<ActivityStore | null> {
  const { identity, revision } = positionOf(workspace);
  let store = existing?.note("identity") === identity ? existing : null;
  if (!store || store.note("revision") !== revision) {
    const backlog = backlogOf(workspace, store);
    if (backlog.size > mostParts) return store?.note("isComplete") ? store : null;
    store ??= create();
    if (backlog.size > CHEAP_PARTS) building.add(workspace);
    await updateStore(workspace, store, backlog, task).finally(() => building.delete(workspace));
  }
  followSignals(store, workspace.settings.config, task, mostParts);
  return store;
}

function activityOf(
  workspace: Workspace,
  store: ActivityStore,
  folder: string | null,
  isReadOnly: boolean,
): Activity {
  const isStale = store.note("nextPart") !== positionOf(workspace).nextPart || lacksSignals(store);
  return { store, workspace, folder, isReadOnly, isStale };
}

function lacksSignals(store: ActivityStore): boolean {
  return (store.note<number>("lastSignaled") ?? 0) < store.lastDigest();
}

function positionOf(workspace: Workspace): IndexPosition {
  return workspace.read(({ snapshot }) => snapshot.changes.position());
}
