import type { Env } from "@backtrail/schema/log";
import { normalizeDirectory } from "@backtrail/schema/log";
import type { DigestJob, PackedTurn, SessionUpdate, StampedTurn } from "@backtrail/store/projections";
import { anchorOf } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import type { Detector } from "./signals.js";
import { digestTurn, type Thread } from "./turn.js";

export type DigestTask = { name: "digest"; setup: Env; job: DigestJob; report: SessionUpdate | null };

/** Gives the digest of a turn of the session with this row, or nothing to leave the turn for later. */
export type Digester = (thread: Thread, turn: StampedTurn, row: number) => PackedTurn | undefined;

/** Digests the turns of a session that are new or have changed. Null when it has left the index. */
export function digestSession({ snapshot }: View, job: DigestJob, digest: Digester): SessionUpdate | null {
  const record = snapshot.sessions.byId(job.sessionId, job.provider);
  if (!record) return null;
  const { id, provider, sessionId, project, projectId, title } = record;
  const cwd = normalizeDirectory(record.cwd);
  const origins = snapshot.sessions.streams(record).flatMap(({ descriptor }) => descriptor.origin ?? []);
  const origin = origins.find((each) => each.cwd === record.cwd) ?? origins[0];
  const root = origin?.root ?? cwd;

  let thread: Thread | undefined;
  const turns = job.turns.flatMap((turn) => {
    const agentId = turn.agent || null;
    if (thread?.agentId !== agentId) {
      const ownCwd = normalizeDirectory((agentId && snapshot.sessions.factsOf(id, agentId).cwd) || cwd);
      thread = { provider, sessionId, agentId, root, cwd, ownCwd };
    }
    const packed = digest(thread, turn, id);
    return packed ? { ...turn, ...packed } : [];
  });
  const session = { provider, sessionId, project, projectId, root, cwd, title };
  return { stamp: job.stamp, session, turns, outdated: job.outdated };
}

/** Reads a turn's parts from the archive. Those that cannot be read are left out. */
export function fromArchive({ snapshot, parts }: View, detect: Detector): Digester {
  return (thread, { number }, row) => {
    const [turn] = snapshot.turns.turns(row, thread.agentId, number);
    const records = turn ? snapshot.turns.parts(turn) : [];
    const placed = records.flatMap((record) => {
      const part = record.spilledCallId === null ? parts.read(record) : null;
      return part ? { part, anchor: anchorOf(record), time: record.timestamp } : [];
    });
    const spilled = (callId: string) => {
      const record = records.find((each) => each.spilledCallId === callId);
      return record ? parts.read(record) : null;
    };
    return digestTurn(thread, number, placed, spilled, detect);
  };
}
