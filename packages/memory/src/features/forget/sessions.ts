import { Archive } from "@backtrail/archive";
import { type Env, readEvents } from "@backtrail/schema/log";
import type { Workspace } from "../../core/workspace.js";
import { titleOf } from "../../read/sessions/sessions.js";
import { archivedSessions, type HeldSession, readSession, UNKNOWN } from "./archived-sessions.js";

/** Every session of the index, and those that only the archive has, such as excluded ones. */
export function heldSessions(workspace: Workspace): HeldSession[] {
  const indexed = workspace.read(({ snapshot }) =>
    snapshot.sessions.keys().flatMap(({ id }): HeldSession | [] => {
      const record = snapshot.sessions.get(id);
      if (!record) return [];
      const turnPositions = () => workspace.read((view) => view.snapshot.turnPositions(id));
      return { ...record, title: titleOf(record), lastAt: record.lastAt ?? record.modifiedAt, turnPositions };
    }),
  );
  const known = new Set(indexed.map(({ provider, sessionId }) => `${provider} ${sessionId}`));
  const { paths, adapters } = workspace.settings;
  const archive = new Archive(paths.archive);
  const others = archivedSessions(archive).filter(
    ({ provider, sessionId }) => !known.has(`${provider} ${sessionId}`),
  );
  return [...indexed, ...others.map((key) => readSession(archive, adapters.get(key.provider), key))];
}

/** The sessions of which only events are left, such as imported prompts whose transcript the client had deleted. */
export async function loggedSessions(env: Env, held: readonly HeldSession[]): Promise<HeldSession[]> {
  const known = new Set(held.map(({ sessionId }) => sessionId));
  const found: HeldSession[] = [];
  for await (const { session_id: sessionId, provider, project = "" } of readEvents({ env })) {
    if (!sessionId || known.has(sessionId)) continue;
    known.add(sessionId);
    found.push({ ...UNKNOWN, sessionId, provider: provider ?? "unknown", project });
  }
  return found;
}
