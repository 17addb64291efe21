import { formatLocation, formatRef } from "@backtrail/schema";
import type { Selection } from "@backtrail/store";
import { lineAnchor } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { isoTime } from "../../read/sessions/sessions.js";
import { type OwnedHit, ownerOf } from "../hits.js";
import type { Quota } from "../pick.js";
import type { LineMatch, ScanResult } from "./job.js";

/** A match in a line that holds no searchable part, placed at the nearest part that is one. */
export interface RecordMatch {
  job: ScanResult["job"];
  match: LineMatch;
}

/** Placing one costs a read, and a common pattern matches every envelope. Beyond these, only those that are shown are placed. */
const ALWAYS_PLACED = 200;

/** Up to `room` hits, from the newest sessions first. `total` is an upper bound when not all were checked against the filter. */
export function placeRecords(
  view: View,
  selection: Selection,
  records: readonly RecordMatch[],
  quota: Quota,
  room: number,
): { hits: OwnedHit[]; total: number; isEstimate: boolean } {
  const sessions = new Set(records.map(({ job }) => job.session));
  const times = new Map([...sessions].map((id) => [id, view.snapshot.sessions.get(id)?.lastAt ?? 0]));
  const timeOf = ({ job }: RecordMatch) => times.get(job.session) ?? 0;
  const newestFirst = records.toSorted((a, b) => timeOf(b) - timeOf(a) || b.match.line - a.match.line);
  const placed = { hits: [] as OwnedHit[], total: records.length, isEstimate: false };
  for (const [index, record] of newestFirst.entries()) {
    const isWanted = placed.hits.length < room && quota.hasRoom(record.job.session);
    if (!isWanted && index >= ALWAYS_PLACED) {
      placed.isEstimate = true;
      continue;
    }
    const hit = recordHit(view, selection, record);
    if (!hit) placed.total--;
    else if (isWanted && quota.take(hit.group)) placed.hits.push(hit);
  }
  return placed;
}

function recordHit({ snapshot }: View, selection: Selection, { job, match }: RecordMatch): OwnedHit | null {
  const address = { role: job.stream.role, generation: match.generation, line: match.line };
  const near =
    snapshot.turns.partNear(job.session, address.role, address.generation, address.line) ??
    snapshot.turns.partNear(job.session, "main", 0, 0);
  const session = snapshot.sessions.get(job.session);
  if (!session || !match.raw || (near && !selection.accepts(near.id))) return null;
  const location = near ? { agentId: near.agentId, turn: near.turn, field: null, callId: null } : null;
  const refFor = (sessionId: string) =>
    formatRef({ type: "session", sessionId, location, anchor: lineAnchor(address) });
  const hit = {
    ref: refFor(session.sessionId),
    shortRef: refFor(snapshot.sessions.shortId(session.sessionId)),
    location: location ? formatLocation(location) : "",
    kind: "record",
    ...match.raw,
    timestamp: isoTime(near?.timestamp ?? null),
    abandoned: false,
    score: 0.5,
    source: "scan",
  };
  return { hit, group: session.id, owner: ownerOf(session) };
}
