import type { SessionKey } from "@backtrail/schema";
import { type Tombstone, Tombstones } from "@backtrail/schema/log";
import type { DataFolder } from "../folder/data-folder.js";
import { archivedSessions } from "../folder/sessions.js";
import { Archive } from "../frames/archive.js";
import type { Trace } from "./traces.js";

/** Beyond this many, looking for each id takes longer than parsing every event. */
const MOST_IDS = 32;

/** Where some tombstones can change anything. What is absent sets no limit. */
export interface Reach {
  sessions?: SessionKey[];
  /** False for the content of a frame, or for lines of a log, that certainly stay as they are. */
  inFrame?: (bytes: Buffer) => boolean;
  inLog?: (bytes: Buffer) => boolean;
}

/** The reach of these tombstones, in data that has passed all others. */
export function reachOf(folder: DataFolder, list: readonly Tombstone[], traces: readonly Trace[]): Reach {
  const tombstones = new Tombstones(list);
  const { sessionIds } = tombstones;
  const isByIds = list.every(({ projects, before, events }) => !projects && !before && !events?.length);
  if (!tombstones.hasTexts)
    return {
      sessions: sessionsReached(folder, sessionIds, traces),
      inLog: isByIds ? naming(sessionIds) : undefined,
    };
  return isByIds && sessionIds.length === 0 ? textReach((bytes) => tombstones.holdsText(bytes)) : {};
}

export function textReach(holdsText: (bytes: Buffer) => boolean): Reach {
  return { inFrame: holdsText, inLog: holdsText };
}

/** Tells whether bytes may hold one of these ids. Absent if they are many, or if JSON could write one with escapes. */
export function naming(ids: readonly string[]): Reach["inLog"] {
  if (ids.length > MOST_IDS || !ids.every((id) => /^[\w-]+$/.test(id))) return undefined;
  return (bytes) => ids.some((id) => bytes.includes(id));
}

/** The forgotten sessions, and all that may hold copies of them. Only the owner can rule a session out. */
function sessionsReached(
  { paths, owner }: DataFolder,
  sessionIds: readonly string[],
  traces: readonly Trace[],
) {
  const ids = new Set([...sessionIds, ...traces.flatMap(({ ancestors, forks }) => [...ancestors, ...forks])]);
  const spans = traces.flatMap(({ span }) => (span ? [span] : []));
  if (spans.length < traces.length) return undefined;
  const unrelated = owner.unrelatedTo([...ids], spans);
  return archivedSessions(new Archive(paths.archive)).filter((session) => !unrelated(session));
}
