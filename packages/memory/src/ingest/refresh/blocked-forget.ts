// A file that cannot be replaced, as when Windows has it open, stops a `forget` and nothing else. The index has been
// emptied by then, and is built again without the sessions that are still to be cleaned.
import { dirname } from "node:path";
import { isInUse } from "@backtrail/schema/files";
import type { Settings } from "../../core/settings.js";
import { noteForgetting, readForgetting } from "../../features/custody/derived.js";

/** Each attempt costs a new index, so reading commands do not make one every time. */
const RETRY_MS = 5 * 60_000;

/** Records the failure of a sweep, if it is one that reads can get round. */
export function noteBlocked(settings: Settings, version: string, error: NodeJS.ErrnoException): void {
  const isRefused = isInUse(error) || error.code === "EACCES";
  if (!isRefused || !error.path || error.path.startsWith(dirname(settings.paths.index))) return;
  noteForgetting(settings, { blocked: { version, at: Date.now(), message: error.message } });
}

/** What to tell a reader, if applying this version of the tombstones has just failed. */
export function blockedWarning(settings: Settings, version: string): string | undefined {
  const { blocked } = readForgetting(settings);
  if (blocked?.version !== version || Math.abs(Date.now() - blocked.at) > RETRY_MS) return undefined;
  return `Forgetting is not finished (${blocked.message}), and the sessions that it changes are left out. Close the program that has the file open, and run \`backtrail index\`.`;
}

/** The sessions whose archive may still hold something forgotten. */
export function withheldSessions(settings: Settings): string[] {
  const { blocked, sessionIds } = readForgetting(settings);
  return blocked ? sessionIds : [];
}
