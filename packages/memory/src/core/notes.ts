import type { SourceCursor } from "@backtrail/adapters";
import type { SessionKey } from "@backtrail/schema";
import type { Snapshot } from "@backtrail/store";
import type { Settings } from "./settings.js";

/** How far each log has been read, by path. */
export type EventCursors = Record<string, SourceCursor>;

/** What has changed in the archive and the logs, and the manifest does not show. */
export interface Pending {
  /** Their archive files must be compared with the index. */
  sessions: readonly SessionKey[];
  /** They were taken out of the index, and what the logs still say of them must be read again. */
  eventIds: readonly string[];
  /** The index's files may still hold bytes of what was taken out. */
  mustErase: boolean;
}

/** What refreshes remember in the index, beside the manifest. Times are epoch milliseconds. */
export interface RefreshNotes {
  /** Changes with every saved manifest. */
  token: number;
  /** The settings that the index holds true for. */
  exclude: string;
  /** The settings that the manifest holds true for. */
  sources: string;
  /** False while the first index, or a rebuild, has not reached its end. */
  complete: boolean;
  lastFullBuild: number | null;
  lastUpdate: number | null;
  archiveCheckedAt: number;
  /** Files left out whole, by reason. */
  leftOut: Record<string, number>;
  /** Why each unreadable file is so, by its path. These have been reported. */
  unreadable?: Record<string, string>;
  /** How many archived sessions each provider has whose adapter is not loaded. */
  withoutAdapter?: Record<string, number>;
  events: EventCursors;
  /** The ids of the sessions that the archive has and the settings exclude. */
  excluded?: string[];
  /** The ids of the sessions, archived or not, that are left out because their folder is unknown. */
  unplaced?: string[];
  pending?: Pending;
}

export function fingerprintOf({
  roots,
  config,
  adapters,
}: Settings): Pick<RefreshNotes, "exclude" | "sources"> {
  return {
    exclude: JSON.stringify([config.exclude, config.events.commands]),
    sources: JSON.stringify([roots, config.archive, [...adapters.keys()]]),
  };
}

export function readNotes(snapshot: Snapshot): RefreshNotes | null {
  return JSON.parse(snapshot.note<string>("refresh") ?? "null");
}
