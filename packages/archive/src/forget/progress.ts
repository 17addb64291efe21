import { join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { isLaterVersion, readIfThere, writeAtomic } from "@backtrail/schema/files";
import type { FolderSettings, Outdated } from "../folder/data-folder.js";

const VERSION = 1;
export const PROGRESS_FILE = "forgetting.json";

/** How far forgetting has come on this machine. It is written before each step, so that any step can be redone. */
interface Forgetting {
  /** The version of the filter that all data has passed. */
  settled: string;
  /** The ids of the tombstones that it has passed, each with how many of its traces were known. */
  applied: Record<string, number>;
  /** Sessions and events that were rewritten or removed, and whose vectors are still to go. */
  sessionIds: string[];
  eventIds: string[];
  /** Set while a file that cannot be replaced stands in the way: which version failed, when and why. */
  blocked: { version: string; at: number; message: string } | null;
}

/** Reads `state/forgetting.json`. */
export function readForgetting({ paths }: FolderSettings): Forgetting {
  const path = join(paths.state, PROGRESS_FILE);
  let stored: Partial<Forgetting> & { version?: number } = {};
  try {
    stored = Object(JSON.parse(String(readIfThere(path))));
  } catch (error) {
    // If the file is damaged, every tombstone is applied again.
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (isLaterVersion(stored.version, VERSION))
    throw new BacktrailError("newer_format", `${path} was written by a newer release. Upgrade Backtrail.`);
  const ids = (list: unknown) => (Array.isArray(list) ? list.map(String) : []);
  return {
    settled: String(stored.settled ?? ""),
    applied: Object(stored.applied),
    sessionIds: ids(stored.sessionIds),
    eventIds: ids(stored.eventIds),
    blocked: stored.blocked ?? null,
  };
}

/** Changes `state/forgetting.json`. The caller holds the writer's lock. */
export function noteForgetting(settings: FolderSettings, change: Partial<Forgetting>): void {
  const state = { version: VERSION, ...readForgetting(settings), ...change };
  writeAtomic(join(settings.paths.state, PROGRESS_FILE), `${JSON.stringify(state)}\n`);
}

/** Notes what is about to change, for the vectors' sake. */
export function noteStale(settings: FolderSettings, { sessions, eventIds }: Outdated): void {
  const known = readForgetting(settings);
  noteForgetting(settings, {
    sessionIds: [...new Set([...known.sessionIds, ...sessions.map(({ sessionId }) => sessionId)])],
    eventIds: [...new Set([...known.eventIds, ...eventIds.filter(Boolean)])],
  });
}

/** The sessions whose archive may still hold something forgotten, since a file could not be replaced. */
export function withheldSessions(settings: FolderSettings): string[] {
  const { blocked, sessionIds } = readForgetting(settings);
  return blocked ? sessionIds : [];
}
