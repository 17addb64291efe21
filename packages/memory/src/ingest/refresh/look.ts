import { expiredBefore } from "@backtrail/archive";
import { fingerprintOf, readNotes } from "../../core/notes.js";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { Manifest } from "./manifest.js";
import { type StatThread, startStatThread } from "./stat-thread.js";

/** A look for new history that has begun. */
export interface Look {
  settings: Settings;
  manifest: Manifest;
  /** That of the refresh which saved the manifest. */
  token: number;
  /** Whether a session has passed the user's age limit, or a sync or a `forget` has left work. */
  isDue: boolean;
  /** With many files, it has started on them, and leaves this thread free. */
  thread: StatThread | undefined;
}

/** Null when there is no manifest to compare with. */
export function startLook(workspace: Workspace): Look | null {
  const { settings } = workspace;
  const look = workspace.index()?.read((snapshot) => {
    const notes = readNotes(snapshot);
    if (!notes?.complete || notes.sources !== fingerprintOf(settings).sources) return null;
    const manifest = Manifest.read(snapshot);
    if (manifest.paths.length === 0) return null;
    const thread = startStatThread(manifest);
    const limit = expiredBefore(settings);
    const hasExpired = limit > -Infinity && snapshot.sessions.olderThan(limit).length > 0;
    return {
      settings,
      manifest,
      token: notes.token,
      isDue: hasExpired || notes.pending !== undefined,
      thread,
    };
  });
  return look ?? null;
}

/** Whether a look started from the index and the settings as they are now. */
export function isCurrent(workspace: Workspace, { settings, token }: Look): boolean {
  return settings === workspace.settings && token === workspace.index()?.read(readNotes)?.token;
}
