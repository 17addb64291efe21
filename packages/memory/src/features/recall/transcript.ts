import { type Moment, momentsOf } from "@backtrail/activity/digests";
import { formatRef, type Part } from "@backtrail/schema";
import { normalizeDirectory } from "@backtrail/schema/log";
import type { SessionRecord } from "@backtrail/store";
import type { View } from "../../core/workspace.js";

/** A session's main thread, as its hooks would have seen it. */
export interface Transcript {
  parts: Part[];
  /** `position` counts in `parts`. What a fork inherited has none, but for its compactions. */
  moments: (Moment & { time: number; ref: string })[];
}

export function transcriptOf({ snapshot, parts: reader }: View, session: SessionRecord): Transcript {
  const cwd = normalizeDirectory(session.cwd);
  const origins = snapshot.sessions.streams(session).flatMap(({ descriptor }) => descriptor.origin ?? []);
  const root = (origins.find((each) => each.cwd === session.cwd) ?? origins[0])?.root ?? cwd;
  const sessionId = snapshot.sessions.shortId(session.sessionId);
  const whole: Transcript = { parts: [], moments: [] };
  let time = session.startedAt ?? 0;
  for (const turn of snapshot.turns.turns(session.id, null)) {
    const read = snapshot.turns.parts(turn).flatMap((record) => {
      const part = record.spilledCallId === null ? reader.read(record) : null;
      return part ? { part, timestamp: record.timestamp } : [];
    });
    const parts = read.map(({ part }) => part);
    const location = { agentId: null, turn: turn.number, field: null, callId: null };
    const ref = formatRef({ type: "session", sessionId, location, anchor: null });
    for (const moment of momentsOf(parts, cwd, root)) {
      time = read[moment.position]?.timestamp ?? time;
      if (!turn.inherited || moment.type === "compaction")
        whole.moments.push({ ...moment, position: whole.parts.length + moment.position, time, ref });
    }
    for (const part of parts) whole.parts.push(part);
  }
  return whole;
}
