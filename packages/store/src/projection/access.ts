import { setTimeout as sleep } from "node:timers/promises";
import { failureOf } from "../sqlite/database.js";
import { tryLock } from "../sqlite/lock.js";
import { createProjection, openProjection, type ProjectionClass } from "./file.js";
import type { Projection } from "./projection.js";

/** How long to wait for another process, when there may be a file to answer from meanwhile. */
const PATIENCE_MS = 2000;
const RETRY_MS = 50;

/** Where a projection is kept. */
export interface ProjectionPlace {
  /** Null keeps it in memory. */
  path: string | null;
  /** A copy in memory lives as long as this object, and calls with the same one take turns. */
  owner: object;
}

/** `busy` and `readOnly` say why a projection is handed over as it stands, and must not be changed. */
export type Access = "writable" | "busy" | "readOnly";

/** How {@link withProjection} gets at a projection. */
export interface ProjectionRequest extends ProjectionPlace {
  /** All that it depends on besides its sources, such as the index's identity. When this differs, it starts empty. */
  basis(): string;
  /** The lock file that covers it, or the access that a lock of the caller's gives. */
  lock: { path: string } | Exclude<Access, "busy">;
  /** Gives up where another process holds the lock, unless the file will do as it stands. */
  isImpatient?: boolean;
  /** Asked before an empty one is made. */
  mayCreate?(): boolean;
  /** Starts empty, whatever is there. */
  isAnew?: boolean;
  signal?: AbortSignal;
}

/** Brings a writable projection up to date, and answers from it. Null declines one that lacks too much. */
type ProjectionReader<Store, Result> = (
  store: Store,
  access: Access,
) => Promise<Result | null> | Result | null;

interface Slot {
  queue: Promise<unknown>;
  inMemory?: Projection;
}

const slots = new WeakMap<object, Map<unknown, Slot>>();

/**
 * Runs `use` on a projection, under its lock, and commits what that wrote. A damaged file is replaced, and `use` runs
 * again. A file that cannot be written, as on a full disk, is offered as it stands, and if `use` declines that, a
 * copy in memory. Calls for one class must not nest.
 *
 * @returns Null when `use` declined a writable one, or the request gave up.
 */
export function withProjection<Store extends Projection, Result>(
  Class: ProjectionClass<Store>,
  request: ProjectionRequest,
  use: ProjectionReader<Store, Result>,
): Promise<Result | null> {
  const { path, owner, basis, lock, isImpatient, isAnew, mayCreate = () => true, signal } = request;
  const slot: Slot = slots.get(owner)?.get(Class) ?? { queue: Promise.resolve() };
  slots.set(owner, (slots.get(owner) ?? new Map()).set(Class, slot));

  async function write(store: Store) {
    try {
      const result = await use(store, "writable");
      store.commit();
      return result;
    } finally {
      store.rollback();
    }
  }

  function inMemory() {
    if (isAnew || slot.inMemory?.value("basis") !== basis()) {
      slot.inMemory?.close();
      slot.inMemory = mayCreate() ? createProjection(Class, null, basis()) : undefined;
    }
    return slot.inMemory ? write(slot.inMemory as Store) : null;
  }

  async function onDisk(path: string, isAnew = false): Promise<Result | null> {
    const known = isAnew ? null : openProjection(Class, path, basis());
    const store = known ?? (mayCreate() ? createProjection(Class, path, basis()) : null);
    try {
      return store && (await write(store).finally(() => store.close()));
    } catch (error) {
      if (!known || !isDamaged(error)) throw error;
      return onDisk(path, true);
    }
  }

  async function underLock(path: string) {
    try {
      const release = typeof lock === "string" ? lock : tryLock(lock.path);
      if (release === "busy" || release === "readOnly") return release;
      return { result: await onDisk(path, isAnew).finally(() => release === "writable" || release()) };
    } catch (error) {
      if (failureOf(error) !== "full") throw error;
      return "readOnly";
    }
  }

  async function run() {
    if (path === null) return inMemory();
    for (const start = Date.now(); ; await sleep(RETRY_MS)) {
      signal?.throwIfAborted();
      const outcome = await underLock(path);
      if (typeof outcome !== "string") return outcome.result;
      if (outcome === "busy" && !isImpatient && Date.now() - start < PATIENCE_MS) continue;
      const store = isAnew ? null : openProjection(Class, path, basis());
      try {
        const result = store && (await use(store, outcome));
        if (result !== null) return result;
      } catch (error) {
        if (!isDamaged(error)) throw error;
      } finally {
        store?.close();
      }
      if (outcome === "readOnly") return inMemory();
      if (isImpatient) return null;
    }
  }

  const done = slot.queue.then(run, run);
  slot.queue = done;
  return done;
}

/**
 * Opens a projection for writing, if its lock can be had at once. `release` drops what is not committed.
 *
 * @param basis - See {@link ProjectionRequest.basis}.
 */
export function takeProjection<Store extends Projection>(
  Class: ProjectionClass<Store>,
  path: string,
  lock: string,
  basis: string,
): { store: Store; release(): void } | null {
  const unlock = tryLock(lock);
  if (typeof unlock === "string") return null;
  try {
    const store = openProjection(Class, path, basis) ?? createProjection(Class, path, basis);
    const release = () => {
      try {
        store.rollback();
        store.close();
      } finally {
        unlock();
      }
    };
    return { store, release };
  } catch (error) {
    unlock();
    throw error;
  }
}

/** Damage to the index itself is not mended by replacing a projection. */
function isDamaged(error: unknown): boolean {
  return failureOf(error) === "corrupt" && (error as NodeJS.ErrnoException).code !== "index_damaged";
}

/** Reads a projection as it stands, with no lock. Undefined when there is none, or it cannot be read. */
export function peekProjection<Store extends Projection, Result>(
  Class: ProjectionClass<Store>,
  { path, owner }: ProjectionPlace,
  read: (store: Store) => Result,
): Result | undefined {
  let opened: Store | null = null;
  try {
    opened = path === null ? null : openProjection(Class, path);
    const store = opened ?? (slots.get(owner)?.get(Class)?.inMemory as Store | undefined);
    return store && read(store);
  } catch (error) {
    if (failureOf(error) === null) throw error;
    return undefined;
  } finally {
    opened?.close();
  }
}
