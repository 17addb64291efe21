import { existsSync } from "node:fs";
import { projectOf } from "@backtrail/schema/log";
import { directoryOf } from "../../core/options/places.js";
import type { View } from "../../core/workspace.js";

const MOST_SESSIONS = 200;

/**
 * The project of a directory. History knows it even when the directory is gone. `projectIds` has every id
 * that it has gone by: before and after it got a remote, or in clients that do and do not record one.
 *
 * @param knownId - The directory's id, which saves starting git for a repository without a remote.
 */
export function projectAt(
  { settings, snapshot }: View,
  cwd: string | undefined,
  knownId?: string,
): { project: string; projectId: string; projectIds: string[] } {
  const directory = directoryOf(settings, cwd ?? ".");
  const startedIn = (exactDirectory: string) =>
    snapshot.sessions.list({ exactDirectory, limit: MOST_SESSIONS });
  const own = startedIn(directory);
  const onDisk = projectOf(directory, knownId ? { rootCommit: () => knownId } : {});
  const { project, projectId } = (existsSync(directory) && onDisk.resolved ? onDisk : own[0]) ?? onDisk;
  const above = onDisk.resolved && onDisk.root !== directory ? startedIn(onDisk.root) : [];
  const ids = [...own, ...above].map((session) => session.projectId);
  return { project, projectId, projectIds: [...new Set([projectId, ...ids])] };
}
