import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "@backtrail/schema/files";
import type { Workspace } from "../../core/workspace.js";

/** What a project's guards were made from: a hash of its rulings, and when each checkout last had a commit. */
export type Stamp = { rulings: number; checkouts: Record<string, number> };

export const stampsFile = ({ settings }: Workspace) =>
  join(dirname(settings.paths.index), "guards", "stamps.json");

export const lastCommitIn = (root: string) => statOf(join(root, ".git", "logs", "HEAD"))?.mtimeMs ?? 0;

/** Whether a commit may have reverted one of the decisions. */
export const hasNewCommit = ({ checkouts }: Stamp) =>
  Object.entries(checkouts).some(([root, time]) => lastCommitIn(root) !== time);

/** By project id. Null when there are none to trust. */
export function readStamps(workspace: Workspace): Record<string, Stamp> | null {
  try {
    return JSON.parse(readFileSync(stampsFile(workspace), "utf8"));
  } catch {
    return null;
  }
}

/** Whether the guards must be written or removed, although no history has changed. */
export function areGuardsDue(workspace: Workspace): boolean {
  if (workspace.isInMemory) return false;
  if (!workspace.settings.config.recall.rules) return existsSync(dirname(stampsFile(workspace)));
  const stamps = readStamps(workspace);
  return !stamps || Object.values(stamps).some(hasNewCommit);
}
