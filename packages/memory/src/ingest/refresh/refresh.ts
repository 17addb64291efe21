import { failureOf, tryLock } from "@backtrail/store";
import { readNotes } from "../../core/notes.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { RefreshResult } from "../../core/refresh-schemas.js";
import type { Depth, RefreshStep, Workspace } from "../../core/workspace.js";
import { explained, readOnlyError, waitForLock } from "./lock.js";
import { isCurrent, type Look, startLook } from "./look.js";
import type { Changes } from "./update.js";

const UNCHANGED = { sessions: 0, bytes: 0, warnings: [] };

/** @param begun - A look for new history that the caller has started. */
export async function refresh(
  workspace: Workspace,
  depth: Depth,
  options: TaskOptions,
  begun?: Look,
): Promise<RefreshResult> {
  options.signal?.throwIfAborted();
  try {
    return await attempt(workspace, depth, options, begun);
  } catch (error) {
    if (failureOf(error) === "full" && depth === "quick" && hasHistory(workspace))
      return { ...UNCHANGED, status: "diskFull", warnings: [(explained(workspace, error) as Error).message] };
    if (failureOf(error) !== "corrupt" || startsEmpty(depth)) throw explained(workspace, error);
    const result = await refresh(workspace, "repair", options);
    return { ...result, warnings: ["The index was damaged, and has been rebuilt.", ...result.warnings] };
  }
}

async function attempt(
  workspace: Workspace,
  depth: Depth,
  options: TaskOptions,
  begun?: Look,
): Promise<RefreshResult> {
  const found = depth === "quick" ? findChanges(workspace, begun) : null;
  if (
    found?.changes.entries.size === 0 &&
    !found.isDue &&
    !workspace.refreshSteps.some((step) => step.isDue?.(workspace, depth))
  )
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
  const warnings: string[] = [];
  const runSteps = async (when: RefreshStep["when"]) => {
    for (const step of workspace.refreshSteps)
      if (step.when === when) warnings.push(...(await step.run(workspace, depth, options)));
  };
  try {
    const { update } = await import("./update.js");
    await runSteps("before");
    const index = (startsEmpty(depth) ? null : workspace.index()) ?? workspace.createIndex();
    // Another process may have written between the look at the files and the lock.
    const isStillTrue = found && found.token === index.read(readNotes)?.token;
    const result = await update(workspace, index, isStillTrue ? found.changes : null, options);
    warnings.push(...result.warnings);
    await runSteps("after");
    const mustErase = workspace.index()?.read(readNotes)?.pending?.mustErase;
    if (mustErase && !(await import("./pending.js")).eraseDiscarded(workspace)) {
      await update(workspace, workspace.createIndex(), null, options);
      await runSteps("after");
    }
    return { status: workspace.isInMemory ? "scanned" : "updated", ...result, warnings };
  } finally {
    lock();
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
function findChanges(workspace: Workspace, begun: Look | undefined): (Look & { changes: Changes }) | null {
  const look = begun && isCurrent(workspace, begun) ? begun : startLook(workspace);
  if (!look) return null;
  const entries = look.manifest.changes(look.thread?.unchanged);
  look.thread?.stop();
  return { ...look, changes: { manifest: look.manifest, entries } };
}
