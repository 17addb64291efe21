import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { isLaterVersion, removeTree, writeAtomic } from "@backtrail/schema/files";
import { removeIndex } from "@backtrail/store/internal";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { waitForLock } from "../../ingest/refresh/lock.js";
import { readIfThere } from "./files.js";

const VERSION = 1;
export const PROGRESS_FILE = "forgetting.json";

/** How far forgetting has come on this machine. It is written before each step, so that any step can be redone. */
export interface Forgetting {
  /** The version of the filter that all data has passed. */
  settled: string;
  /** Sessions and events that were rewritten or removed, and whose vectors are still to go. */
  sessionIds: string[];
  eventIds: string[];
  /** Set while a file that cannot be replaced stands in the way: which version failed, when and why. */
  blocked: { version: string; at: number; message: string } | null;
}

export function readForgetting({ paths }: Settings): Forgetting {
  const path = join(paths.state, PROGRESS_FILE);
  let stored: Partial<Forgetting> & { version?: number } = {};
  try {
    stored = Object(JSON.parse(String(readIfThere(path))));
  } catch (error) {
    // Without it, everything is looked at once more.
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (isLaterVersion(stored.version, VERSION))
    throw new BacktrailError("newer_format", `${path} was written by a newer release. Upgrade Backtrail.`);
  const ids = (list: unknown) => (Array.isArray(list) ? list.map(String) : []);
  return {
    settled: String(stored.settled ?? ""),
    sessionIds: ids(stored.sessionIds),
    eventIds: ids(stored.eventIds),
    blocked: stored.blocked ?? null,
  };
}

export function noteForgetting(settings: Settings, change: Partial<Forgetting>): void {
  const state = { version: VERSION, ...readForgetting(settings), ...change };
  writeAtomic(join(settings.paths.state, PROGRESS_FILE), `${JSON.stringify(state)}\n`);
}

/** Notes what is about to change, for the vectors' sake. */
export function noteStale(
  settings: Settings,
  sessionIds: Iterable<string>,
  eventIds: Iterable<string>,
): void {
  const known = readForgetting(settings);
  noteForgetting(settings, {
    sessionIds: [...new Set([...known.sessionIds, ...sessionIds])],
    eventIds: [...new Set([...known.eventIds, ...eventIds])],
  });
}

/**
 * Deletes every file in `index/`, and leaves an empty index. Deleting rows would leave text in free pages, in the
 * write-ahead log and in full-text segments. The caller holds the writer's lock.
 */
export async function discardIndex(workspace: Workspace): Promise<void> {
  const { index, state } = workspace.settings.paths;
  // Its holder could write a new file from what it has read of the old ones.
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
