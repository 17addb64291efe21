import type { SessionKey } from "@backtrail/schema";
import type { IndexChanges, IndexPosition } from "../projection/index-changes.js";
import { sourceOf } from "../projection/source-name.js";
import type { ActivityWriter } from "./writer.js";

/** One session to digest. */
export interface DigestJob {
  /** Its row in the index. */
  row: number;
  stamp: string;
  /** The stamps of the turns that have a digest. */
  known: string[];
}

/** What the activity store lacks of the index, and what it has too much. */
export interface Backlog {
  position: IndexPosition;
  changed: DigestJob[];
  removed: SessionKey[];
  /** About how many parts and events must be read. */
  size: number;
}

/** Compares the index with a store that was built from it, or with none. */
export function backlogOf(index: IndexChanges, store: ActivityWriter | null): Backlog {
  const position = index.position();
  const { rows, stamps } = index.sessions();
  const { changed, removed } = store?.compare(stamps) ?? { changed: [...stamps.keys()], removed: [] };
  // A session can gain parts and keep its stamp.
  const nextPart = store?.value<number>("nextPart") ?? position.nextPart;
  const grown = new Set(index.sessionsFrom(nextPart));
  const names = new Set([...changed, ...[...rows].flatMap(([name, row]) => (grown.has(row) ? name : []))]);
  const keyOf = (name: string) => sourceOf(name) as SessionKey;
  const jobs = [...names].map((name) => ({
    row: rows.get(name) as number,
    stamp: stamps.get(name) as string,
    known: store?.turnStamps(keyOf(name)) ?? [],
  }));
  const unread = index.countParts(
    jobs.map(({ row }) => row),
    store?.value("isComplete") ? nextPart : 0,
  );
  const size = unread + index.countEvents(store?.value<number>("lastEvent"));
  return { position, changed: jobs, removed: removed.map(keyOf), size };
}
