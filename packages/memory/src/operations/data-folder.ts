// What the index, the wiki and the vectors must do when the archive changes below them.
import { type DataFolder, type FolderOwner, type HeldSession, readForgetting } from "@backtrail/archive";
import { applyNewRules, applyTombstones, tryTombstones } from "@backtrail/archive/forget";
import type { SessionKey } from "@backtrail/schema";
import type { Snapshot } from "@backtrail/store";
import { formatsOf } from "../core/forgetting.js";
import { readNotes } from "../core/notes.js";
import type { TaskOptions } from "../core/options/task.js";
import type { Depth, Workspace } from "../core/workspace.js";
import { hasWikiFiles } from "../features/wiki/location.js";
import { withWriterLock } from "../ingest/refresh/lock.js";
import { refresh } from "../ingest/refresh/refresh.js";
import { titleOf } from "../read/sessions/sessions.js";

const pending = () => import("../ingest/refresh/pending.js");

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
      async refresh(task, isThorough) {
        const quick = isThorough ? null : await refresh(workspace, "quick", task);
        // A quick refresh gives way where it cannot write at once, and a thorough one waits or says why.
        const isDone = quick?.status === "fresh" || quick?.status === "updated";
        return (isDone ? quick : await refresh(workspace, "thorough", task)).warnings;
      },
      sessions: () => indexedSessions(workspace),
      unrelatedTo: (...originals) => unrelatedTo(workspace, ...originals),
      expect: async (sessions) => (await pending()).expectSessions(workspace, sessions),
      discard: async (outdated) => (await pending()).discard(workspace, outdated),
      followLog: async (path, replace) => (await pending()).followLog(workspace, path, replace),
      clean: async (removal, dryRun) =>
        hasWikiFiles(workspace.settings)
          ? (await import("../features/wiki/forget.js")).cleanWiki(workspace, removal, dryRun)
          : [],
      async dropStale() {
        const { sessionIds, eventIds } = readForgetting(workspace.settings);
        if (sessionIds.length + eventIds.length === 0) return [];
        return (await import("../search/semantic/stale.js")).dropStaleVectors(workspace.settings);
      },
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
  const read = <Result>(reader: (snapshot: Snapshot) => Result) =>
    workspace.read(({ snapshot }) => reader(snapshot));
  return read(({ sessions }) => sessions.outlines()).map(({ id, ...outline }) => ({
    ...outline,
    title: () => read(({ sessions }) => [sessions.get(id) ?? []].flat().map(titleOf).join("")),
    turnPositions: () => read((snapshot) => snapshot.turnPositions(id)),
    isOnlyCopy: () => read(({ lineage }) => lineage.outline(id)).every(({ inherited }) => inherited),
  }));
}

function unrelatedTo(workspace: Workspace, ...originals: Parameters<FolderOwner["unrelatedTo"]>) {
  const keyOf = ({ provider, sessionId }: SessionKey) => `${provider} ${sessionId}`;
  const unrelated = workspace.read(({ snapshot }) => {
    const notes = readNotes(snapshot);
    if (!notes?.complete) return new Set();
    const related = snapshot.sessions.possibleCopiers(...originals);
    const keys = new Set(
      snapshot.sessions.outlines().flatMap((each) => (related.has(each.id) ? [] : keyOf(each))),
    );
    // The index has yet to read what these have gained.
    for (const session of notes.pending?.sessions ?? []) keys.delete(keyOf(session));
    return keys;
  });
  return (session: SessionKey) => unrelated.has(keyOf(session));
}
