import type { SessionKey } from "@backtrail/schema";
import type { IndexChanges, IndexPosition, StampedTurn } from "../projection/index-changes.js";
import { sourceOf } from "../projection/source-name.js";
import type { ActivityWriter } from "./writer.js";

/** What there is to digest of one session. */
export interface DigestJob extends SessionKey {
  /** The session's stamp once the job is done. */
  stamp: string;
  /** The turns that are new or have changed. */
  turns: StampedTurn[];
  /** The stamps of turns that it no longer has as they were. */
  outdated: string[];
}

/** What the activity store lacks of the index, and what it has too much. */
export interface Backlog {
  position: IndexPosition;
  changed: DigestJob[];
  removed: SessionKey[];
  /** How many parts and events must be read. */
  size: number;
}

/** Compares one session's turns with their digests. */
export function digestJobOf(
  index: IndexChanges,
  store: ActivityWriter,
  session: SessionKey,
  stamp: string,
): DigestJob {
  const known = new Set(store.turnStamps(session));
  const turns = index.turns(session).filter((turn) => !known.delete(turn.stamp));
  return { ...session, stamp, turns, outdated: [...known] };
}

/** How many parts these jobs must read. */
export function partsIn(jobs: readonly DigestJob[]): number {
  return jobs.flatMap(({ turns }) => turns).reduce((sum, { size }) => sum + size, 0);
}

/** Compares the index with a store that was built from it. */
export function backlogOf(index: IndexChanges, store: ActivityWriter): Backlog {
  const position = index.position();
  const { rows, stamps } = index.sessions();
  const { changed, removed } = store.compare(stamps);
  // A session can gain parts and keep its stamp.
  const grown = new Set(index.sessionsFrom(store.value<number>("nextPart") ?? position.nextPart));
  const names = new Set([...changed, ...[...rows].flatMap(([name, row]) => (grown.has(row) ? name : []))]);
  const keyOf = (name: string) => sourceOf(name) as SessionKey;
  const jobs = [...names].map((name) => digestJobOf(index, store, keyOf(name), stamps.get(name) as string));
  const size = partsIn(jobs) + index.countEvents(store.value<number>("lastEvent"));
  return { position, changed: jobs, removed: removed.map(keyOf), size };
}
