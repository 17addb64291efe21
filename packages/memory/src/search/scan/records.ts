import { formatLocation, formatRef } from "@backtrail/schema";
import type { Selection, SessionRecord, Tally } from "@backtrail/store";
import { lineAnchor } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { isoTime } from "../../read/sessions/sessions.js";
import { type OwnedHit, ownerOf } from "../hits.js";
import type { Request } from "../request.js";
import type { LineMatch, ScanResult } from "./job.js";

/** A match in a line that holds no searchable part. */
export interface RecordMatch {
  job: ScanResult["job"];
  match: LineMatch;
}

/** It takes its turn and time from the nearest part, which also decides whether it passes a filter. */
export interface PlacedRecord extends RecordMatch {
  session: SessionRecord;
  near: number | undefined;
}

/**
 * Those that pass the filter, from the newest sessions first.
 *
 * @param selection - Of every kind, since a record has not that of its neighbour.
 */
export function placeRecords(
  { snapshot }: View,
  selection: Selection,
  { filter }: Request,
  records: readonly RecordMatch[],
): PlacedRecord[] {
  if (filter.kinds?.includes("record") === false || filter.types || filter.shapes) return [];
  const asksOfTurns = [
    filter.since,
    filter.before,
    filter.intents,
    filter.branch,
    filter.subagents || undefined,
  ].some((each) => each !== undefined);
  const finders = new Map<string, (line: number) => number | undefined>();
  const finderOf = (session: number, role: string, generation: number) => {
    const key = `${session} ${role} ${generation}`;
    if (!finders.has(key)) finders.set(key, snapshot.turns.nearestParts(session, role, generation));
    return finders.get(key);
  };
  const sessions = new Map(
    [...new Set(records.map(({ job }) => job.session))].map((id) => [id, snapshot.sessions.get(id)]),
  );
  const held = new Set(
    records.map(({ job, match }) => `${sessions.get(job.session)?.sessionId} ${match.context}`),
  );
  return records
    .flatMap(({ job, match }) => {
      const session = sessions.get(job.session);
      // What a fork has copied belongs to its parent.
      if (held.has(`${session?.parentSessionId} ${match.context}`)) return [];
      const near =
        finderOf(job.session, job.stream.role, match.generation)?.(match.line) ??
        finderOf(job.session, "main", 0)?.(0);
      return session && (near === undefined ? !asksOfTurns : selection.accepts(near))
        ? { job, match, session, near }
        : [];
    })
    .sort((a, b) => (b.session.lastAt ?? 0) - (a.session.lastAt ?? 0) || b.match.line - a.match.line);
}

/** Counts the matching parts and the records. A record is counted as its nearest part, but for its kind and its event. */
export function tallyWithRecords(
  selection: Selection,
  parts: readonly number[],
  records: readonly PlacedRecord[],
): Tally {
  const add = <Key>(counts: Map<Key, number>, key: Key, count: number) =>
    counts.set(key, (counts.get(key) ?? 0) + count);
  const ofParts = selection.tally(Int32Array.from(parts).sort());
  if (records.length === 0) return ofParts;
  // Two tallies cannot be added up: a project's name in one may select hits that the other lists under another.
  const placed = [...parts, ...records.flatMap(({ near }) => near ?? [])];
  const { projects, providers, intents, times } = selection.tally(Int32Array.from(placed).sort());
  const tally = { ...ofParts, projects, providers, intents, times };
  for (const { session, near } of records) {
    add(tally.kinds, "record", 1);
    add(tally.sessions, session.id, 1);
    if (near !== undefined) continue;
    add(tally.providers, session.provider, 1);
    if (session.project) add(tally.projects, session.project, 1);
  }
  return tally;
}

export function recordHit({ snapshot }: View, { job, match, session, near: part }: PlacedRecord): OwnedHit {
  const address = { role: job.stream.role, generation: match.generation, line: match.line };
  const near = part === undefined ? undefined : snapshot.turns.part(part);
  const location = near ? { agentId: near.agentId, turn: near.turn, field: null, callId: null } : null;
  const refFor = (sessionId: string) =>
    formatRef({ type: "session", sessionId, location, anchor: lineAnchor(address) });
  const hit = {
    ref: refFor(session.sessionId),
    shortRef: refFor(snapshot.sessions.shortId(session.sessionId)),
    location: location ? formatLocation(location) : "",
    kind: "record",
    snippet: match.raw?.snippet ?? "",
    matchCount: match.raw?.matchCount ?? 1,
    timestamp: isoTime(near?.timestamp ?? null),
    abandoned: false,
    score: 0.5,
    source: "scan",
  };
  return { hit, group: session.id, owner: ownerOf(session) };
}
