import { Tombstones } from "@backtrail/schema/log";
import { failureOf, tryLock } from "@backtrail/store";
import { expiredBefore, fingerprintOf, readNotes } from "../../core/notes.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { RefreshResult } from "../../core/refresh-schemas.js";
import type { Workspace } from "../../core/workspace.js";
import { areRulesDue } from "./applied-rules.js";
import { explained, readOnlyError, waitForLock } from "./lock.js";
import { Manifest } from "./manifest.js";
import type { Changes } from "./update.js";

/**
 * - `quick` trusts the manifest, and gives way to another writer.
 * - `thorough` looks at every source and archive file, and waits its turn.
 * - `rebuild` also starts from an empty index.
 * - `repair` is a rebuild that nobody asked for. Where nothing can be written, it is done in memory.
 */
export type Depth = "quick" | "thorough" | "rebuild" | "repair";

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
    if (failureOf(error) === "full" && depth === "quick" && hasHistory(workspace))
      return { ...UNCHANGED, status: "diskFull", warnings: [(explained(workspace, error) as Error).message] };
    if (failureOf(error) !== "corrupt" || startsEmpty(depth)) throw explained(workspace, error);
    const result = await refresh(workspace, "repair", options);
    return { ...result, warnings: ["The index was damaged, and has been rebuilt.", ...result.warnings] };
  }
}

async function attempt(workspace: Workspace, depth: Depth, options: TaskOptions): Promise<RefreshResult> {
  const found = depth === "quick" ? findChanges(workspace) : null;
  const hasNewRules = () => !workspace.isInMemory && areRulesDue(workspace.settings, depth !== "quick");
  if (found?.changes.entries.size === 0 && !found.hasExpired && !hasNewRules())
    return { status: "fresh", ...UNCHANGED };

  const takeLock = () =>
    depth === "quick" ? tryLock(workspace.settings.paths.lock) : waitForLock(workspace, options.signal);
  const lock = workspace.isInMemory ? () => {} : await takeLock();
  if (lock === "busy") return { status: lock, ...UNCHANGED };
  if (lock === "readOnly") {
    if (depth === "thorough" || depth === "rebuild") throw readOnlyError(workspace);
    if (depth === "quick" && workspace.index()) return { status: lock, ...UNCHANGED };
    workspace.moveToMemory();
    return attempt(workspace, depth, options);
  }
  try {
    const { update } = await import("./update.js");
    // A `forget` that was cut short, or that another machine made, goes before all else.
    const warnings = workspace.isInMemory ? [] : await applyTombstonesIfAny(workspace, depth, options);
    if (hasNewRules())
      warnings.push(
        ...(await (await import("../../features/redact/new-rules.js")).applyNewRules(workspace, options)),
      );
    const index = (startsEmpty(depth) ? null : workspace.index()) ?? workspace.createIndex();
    // Another process may have written between the look at the files and the lock.
    const isStillTrue = found && found.token === index.read(readNotes)?.token;
    const result = await update(workspace, index, isStillTrue ? found.changes : null, options);
    return {
      status: workspace.isInMemory ? "scanned" : "updated",
      ...result,
      warnings: [...warnings, ...result.warnings],
    };
  } finally {
    lock();
  }
}

async function applyTombstonesIfAny(
  workspace: Workspace,
  depth: Depth,
  options: TaskOptions,
): Promise<string[]> {
  const { settings } = workspace;
  if (Tombstones.read(settings.env).list.length === 0) return [];
  const { applyTombstones } = await import("../../features/forget/apply.js");
  const { ForgetFilter } = await import("../../features/forget/filter.js");
  const { blockedWarning } = await import("./blocked-forget.js");
  const isForReading = depth === "quick" || depth === "repair";
  const warning = () =>
    isForReading && blockedWarning(settings, ForgetFilter.read(settings.paths.data).version);
  try {
    const known = warning();
    return known ? [known] : await applyTombstones(workspace, options);
  } catch (error) {
    const fresh = warning();
    if (!fresh) throw error;
    return [fresh];
  }
}

/** Whether there is something to answer from. */
function hasHistory(workspace: Workspace): boolean {
  try {
    return Boolean(workspace.index()?.read(readNotes)?.complete);
  } catch {
    return false;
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
    const { sources } = fingerprintOf(settings);
    if (!notes?.complete || notes.sources !== sources) return null;
    const limit = expiredBefore(settings);
    const hasExpired = limit > -Infinity && snapshot.sessions.olderThan(limit).length > 0;
    return { token: notes.token, hasExpired, manifest: new Manifest(snapshot.note<Uint8Array>("manifest")) };
  });
  return saved
    ? { ...saved, changes: { manifest: saved.manifest, entries: saved.manifest.changes() } }
    : null;
}
