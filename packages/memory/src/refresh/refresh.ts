import { BacktrailError } from "@backtrail/schema";
import { failureOf, type Index, tryLock } from "@backtrail/store";
import type { RefreshResult } from "../schemas/refresh.js";
import type { Workspace } from "../workspace.js";
import { Manifest } from "./manifest.js";
import { expiredBefore, fingerprintOf, readNotes } from "./notes.js";
import type { TaskOptions } from "./options.js";
import type { Changes } from "./update.js";

/**
 * - `quick` trusts the manifest, and gives way to another writer.
 * - `thorough` looks at every source and archive file, and waits its turn.
 * - `rebuild` also starts from an empty index.
 * - `repair` is a rebuild that nobody asked for. Where nothing can be written, it is done in memory.
 */
export type Depth = "quick" | "thorough" | "rebuild" | "repair";

const LOCK_WAIT_MS = 120_000;
const LOCK_POLL_MS = 100;
const UNCHANGED = { sessions: 0, bytes: 0, warnings: [] };

export async function refresh(
  workspace: Workspace,
  depth: Depth,
  options: TaskOptions,
): Promise<RefreshResult> {
  options.signal?.throwIfAborted();
  try {
    return await attempt(workspace, depth, options);
  } catch (error) {
    if (failureOf(error) !== "corrupt" || startsEmpty(depth)) throw explained(workspace, error);
    const result = await refresh(workspace, "repair", options);
    return { ...result, warnings: ["The index was damaged, and has been rebuilt.", ...result.warnings] };
  }
}

async function attempt(workspace: Workspace, depth: Depth, options: TaskOptions): Promise<RefreshResult> {
  const found = depth === "quick" ? findChanges(workspace) : null;
  if (found?.changes.entries.size === 0 && !found.hasExpired) return { status: "fresh", ...UNCHANGED };

  const lock = workspace.isInMemory ? () => {} : await takeLock(workspace, depth, options.signal);
  if (lock === "busy") return { status: lock, ...UNCHANGED };
  if (lock === "readOnly") {
    if (depth === "thorough" || depth === "rebuild") throw readOnlyError(workspace);
    if (depth === "quick" && usableIndex(workspace)) return { status: lock, ...UNCHANGED };
    workspace.moveToMemory();
    return attempt(workspace, depth, options);
  }
  try {
    const { update } = await import("./update.js");
    const index = (startsEmpty(depth) ? null : usableIndex(workspace)) ?? workspace.createIndex();
    // Another process may have written between the look at the files and the lock.
    const isStillTrue = found && found.token === index.read(readNotes)?.token;
    const result = await update(workspace, index, isStillTrue ? found.changes : null, options);
    return { status: workspace.isInMemory ? "scanned" : "updated", ...result };
  } finally {
    lock();
  }
}

function startsEmpty(depth: Depth): boolean {
  return depth === "rebuild" || depth === "repair";
}

/** Null when there is no manifest to compare with. */
function findChanges(workspace: Workspace): { changes: Changes; token: number; hasExpired: boolean } | null {
  const { settings } = workspace;
  const saved = workspace.index()?.read((snapshot) => {
    const notes = readNotes(snapshot);
    const { exclude, sources } = fingerprintOf(settings);
    if (!notes?.complete || notes.exclude !== exclude || notes.sources !== sources) return null;
    const limit = expiredBefore(settings);
    const hasExpired = limit > -Infinity && snapshot.sessions.olderThan(limit).length > 0;
    return { token: notes.token, hasExpired, manifest: new Manifest(snapshot.note<Uint8Array>("manifest")) };
  });
  return saved
    ? { ...saved, changes: { manifest: saved.manifest, entries: saved.manifest.changes() } }
    : null;
}

/** Exclusions decide what the index may hold, so changing them starts it anew. The archive keeps what it has. */
function usableIndex(workspace: Workspace): Index | null {
  const index = workspace.index();
  const notes = index?.read(readNotes);
  return notes && notes.exclude !== fingerprintOf(workspace.settings).exclude ? null : index;
}

async function takeLock(
  workspace: Workspace,
  depth: Depth,
  signal: AbortSignal | undefined,
): Promise<ReturnType<typeof tryLock>> {
  const { paths } = workspace.settings;
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; signal?.throwIfAborted()) {
    const lock = tryLock(paths.lock);
    if (lock !== "busy" || depth === "quick") return lock;
    if (Date.now() > deadline) {
      throw new BacktrailError(
        "busy",
        `Another process has been writing to ${paths.data} for two minutes. Try again when it has finished.`,
      );
    }
    await new Promise((resolve) => setTimeout(resolve, LOCK_POLL_MS));
  }
}

function readOnlyError({ settings }: Workspace, cause?: unknown): BacktrailError {
  const detail = cause instanceof Error ? ` (${cause.message})` : "";
  const message = `${settings.paths.data} cannot be written${detail}. Check its permissions, or set BACKTRAIL_HOME to another folder.`;
  return new BacktrailError("read_only", message, { cause });
}

function explained(workspace: Workspace, error: unknown): unknown {
  const failure = failureOf(error);
  const isFileInTheWay = /^(?:ENOTDIR|EEXIST)$/.test((error as NodeJS.ErrnoException | null)?.code ?? "");
  if (failure === "readOnly" || isFileInTheWay) return readOnlyError(workspace, error);
  if (failure !== "full") return error;
  const message = `The disk that holds ${workspace.settings.paths.data} is full. Free some space; the next run goes on from here.`;
  return new BacktrailError("disk_full", message, { cause: error });
}
