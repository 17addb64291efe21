// What the index, the wiki and the vectors must do when the archive changes below them.
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DataFolder, HeldSession } from "@backtrail/archive";
import { applyNewRules, applyTombstones, tryTombstones } from "@backtrail/archive/forget";
import { removeTree } from "@backtrail/schema/files";
import { removeIndex } from "@backtrail/store";
import { formatsOf } from "../core/forgetting.js";
import type { TaskOptions } from "../core/options/task.js";
import type { Depth, Workspace } from "../core/workspace.js";
import { hasWikiFiles } from "../features/wiki/location.js";
import { waitForLock, withWriterLock } from "../ingest/refresh/lock.js";
import { refresh } from "../ingest/refresh/refresh.js";
import { titleOf } from "../read/sessions/sessions.js";

/** The workspace, as `@backtrail/archive` takes it. */
export function dataFolderOf(workspace: Workspace): DataFolder {
  const { env, config, paths, adapters } = workspace.settings;
  return {
    env,
    config,
    paths,
    formats: formatsOf((provider) => adapters.get(provider)),
    owner: {
      exclusively: (signal, work) => withWriterLock(workspace, signal, work),
      refresh: async (task) => (await refresh(workspace, "thorough", task)).warnings,
      sessions: () => indexedSessions(workspace),
      discard: () => discardIndex(workspace),
      clean: async (removal, dryRun) =>
        hasWikiFiles(workspace.settings)
          ? (await import("../features/wiki/forget.js")).cleanWiki(workspace, removal, dryRun)
          : [],
      dropStale: async () =>
        (await import("../search/semantic/stale.js")).dropStaleVectors(workspace.settings),
    },
  };
}

/** A file that cannot be replaced stops a refresh that was asked for, but never one that only precedes a read. */
export function finishForgetting(workspace: Workspace, depth: Depth, task: TaskOptions): Promise<string[]> {
  return (depth === "quick" || depth === "repair" ? tryTombstones : applyTombstones)(
    dataFolderOf(workspace),
    task,
  );
}

export function maskByNewRules(workspace: Workspace, task: TaskOptions): Promise<string[]> {
  return applyNewRules(dataFolderOf(workspace), task);
}

function indexedSessions(workspace: Workspace): HeldSession[] {
  return workspace.read(({ snapshot }) =>
    snapshot.sessions.keys().flatMap(({ id }): HeldSession | [] => {
      const record = snapshot.sessions.get(id);
      if (!record) return [];
      const turnPositions = () => workspace.read((view) => view.snapshot.turnPositions(id));
      const isOnlyCopy = () =>
        workspace.read((view) => view.snapshot.lineage.outline(id)).every(({ inherited }) => inherited);
      const lastAt = record.lastAt ?? record.modifiedAt;
      return { ...record, title: titleOf(record), lastAt, turnPositions, isOnlyCopy };
    }),
  );
}

/**
 * Deletes every file in `index/`, and leaves an empty index. Deleting rows would leave text in free pages, in the
 * write-ahead log and in full-text segments. The caller holds the writer's lock.
 */
async function discardIndex(workspace: Workspace): Promise<void> {
  const { index, state } = workspace.settings.paths;
  // The lock is needed because its holder could write a new file from what it has read of the old ones.
  const lock = await waitForLock(workspace, undefined, join(state, "activity.lock"));
  try {
    workspace.createIndex();
    for (const name of readdirSync(dirname(index))) {
      const path = join(dirname(index), name);
      // A database takes its journals with it.
      if (path === index || existsSync(/^(.*\.db)-(?:wal|shm)$/.exec(path)?.[1] ?? "")) continue;
      if (name.endsWith(".db") && statSync(path).isFile()) removeIndex(path);
      else removeTree(path);
    }
  } finally {
    if (lock !== "readOnly") lock();
  }
}
