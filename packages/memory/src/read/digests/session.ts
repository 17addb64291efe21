import { projectPaths, signatureOf } from "@backtrail/activity";
import type { Env } from "@backtrail/schema/log";
import { normalizeDirectory } from "@backtrail/schema/log";
import { type DigestJob, packDigest, type SessionUpdate } from "@backtrail/store/projections";
import type { View } from "../../core/workspace.js";
import { digestTurn, type Thread } from "./turn.js";

export type DigestTask = { name: "digest"; setup: Env; job: DigestJob; report: SessionUpdate | null };

/** Digests the turns of a session that are new or have changed. Null when it has left the index. */
export function digestSession(
  { snapshot, parts }: View,
  { row, stamp, known }: DigestJob,
): SessionUpdate | null {
  const record = snapshot.sessions.get(row);
  if (!record) return null;
  const { provider, sessionId, project, projectId, title } = record;
  const cwd = normalizeDirectory(record.cwd);
  const origins = snapshot.sessions.streams(record).flatMap(({ descriptor }) => descriptor.origin ?? []);
  const origin = origins.find((each) => each.cwd === record.cwd) ?? origins[0];
  const root = origin?.root ?? cwd;

  const threads = new Map<string, Thread>();
  const threadOf = (agent: string) => {
    let thread = threads.get(agent);
    if (!thread) {
      // A sub-agent may have a worktree of its own.
      const own = normalizeDirectory((agent && snapshot.sessions.factsOf(row, agent).cwd) || cwd);
      thread = { sessionId, cwd: own, nameOf: projectPaths(own, root), parts };
      threads.set(agent, thread);
    }
    return thread;
  };

  const outdated = new Set(known);
  const turns = snapshot.changes.turns(row).flatMap((turn) => {
    const { agent, number } = turn;
    const stamp = `${turn.stamp}:${number}:${projectId}`;
    if (outdated.delete(stamp)) return [];
    const [whole] = snapshot.turns.turns(row, agent || null, number);
    const digest = digestTurn(threadOf(agent), turn, whole ? snapshot.turns.parts(whole) : []);
    const signatures = new Set(
      [digest, ...digest.commands].flatMap(({ errors = [] }) => errors.map(signatureOf)),
    );
    const noise = digest.commands.flatMap((command) => command.noise ?? []);
    const commands = digest.commands.map(({ noise: _, ...command }) => command);
    const data = packDigest({ kind: "turn", ...digest, commands });
    return { agent, number, stamp, time: digest.time, data, signatures: [...signatures], noise };
  });
  const session = { provider, sessionId, project, projectId, root, cwd, title };
  return { stamp, session, turns, outdated: [...outdated] };
}
