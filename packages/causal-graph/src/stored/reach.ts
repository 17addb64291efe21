import type { StoredObservation } from "@backtrail/schema";
import { DAY, endOf } from "../link/edge.js";
import { linkObservations } from "../link/link.js";
import type { GraphChange, GraphReader, GraphWriter } from "./store.js";

/** From one time to another, both included. */
export type Period = [start: number, end: number];

const NEVER = Number.MAX_SAFE_INTEGER;
/** How far the linker looks back: for a stated reason, and for a session to continue. */
const RECENT = 40;
/** An observation that is only on these lists can affect the links of just the next few observations. */
const SHORT_LIVED_LISTS = ["project", "session", "opening"];

/**
 * The periods of a project that must be linked again, in order. As a rule that is everything from its first change on.
 * One case is kept smaller: "ok do it" in a resumed session turns the reply before it, which may be months old, into
 * an observation. That turn touched no file, so only its near neighbours can change.
 */
export function periodsAffectedBy(
  changes: readonly GraphChange[],
  scope: string,
  store: GraphReader,
  writer: GraphWriter,
): Period[] {
  const periods: Period[] = [];
  for (const { time, added } of changes.toSorted((a, b) => a.time - b.time)) {
    const isLocal = added && onlyTalked(added);
    periods.push(...(isLocal ? reachOf(added, scope, store, writer) : [[time, NEVER] as Period]));
    if (!isLocal) break;
  }
  const merged: Period[] = [];
  for (const [start, end] of periods.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

function onlyTalked(note: StoredObservation): boolean {
  if (note.turn === undefined || note.type !== "discovery") return false;
  const [linked] = linkObservations([note]);
  return Boolean(linked?.lists.every(({ kind }) => SHORT_LIVED_LISTS.includes(kind)));
}

/** The project's next observations, the rest of its session, and the sessions that may continue that. */
function reachOf(note: StoredObservation, scope: string, store: GraphReader, writer: GraphWriter): Period[] {
  const { time, sessionId = "" } = note;
  const lastOn = (kind: string, name: string, before?: number) =>
    store.latest({ kind, name, scope }, 1, before)[0];
  const rest = store.nearest([{ kind: "session", name: sessionId, scope }], NEVER, RECENT);
  if (rest.filter((each) => each.time > time).length === RECENT) return [[time, NEVER]];

  // The next ones may link to it, or no longer look back as far as one of these.
  const recent = [note, ...store.latest({ kind: "project", name: "", scope }, RECENT, time + 1)];
  const next = writer.next(scope, time + 1, Math.max(...recent.map(endOf)) + DAY, RECENT);
  const ends = [note, lastOn("session", sessionId, time + 1) ?? note].map(endOf);
  const [first, last] = [Math.min(...ends), Math.max(...ends)];
  const followers = first === last ? [] : writer.sessionsBetween(scope, first, last + DAY);
  return [
    [time, next.at(-1)?.observation.time ?? time],
    ...rest.map((each): Period => [each.time, each.time]),
    ...followers.flatMap((id): Period[] => {
      const start = lastOn("opening", id)?.time ?? -1;
      if (id === sessionId || start < first) return [];
      return [[Math.max(start, time), lastOn("session", id)?.time ?? start]];
    }),
  ].filter(([, end = 0]) => end >= time) as Period[];
}
