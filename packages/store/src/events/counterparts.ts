import { Flag } from "../tables/kinds.js";
import type { Transaction } from "../write/transaction.js";
import { STRUCK } from "./selection.js";

interface Sighting {
  key: number | null;
  signature: number;
  time: number | null;
}
type Logged = Sighting & { part: number; type: string; sessionId: string | null; counterpart: number | null };
type Action = Sighting & { key: number; call: number };

const LOGGED = "SELECT part, type, sessionId, time, key, signature, counterpart FROM events";

/**
 * Finds, for each logged event, the same event in a transcript. One that has such a counterpart is no second hit.
 * It starts afresh for each session that changed, so the order of arrival leaves no trace.
 */
export function findCounterparts(transaction: Transaction, changed: readonly number[]): void {
  const { database, namedSessions, commits } = transaction;
  if (!database.get("SELECT 1 FROM events LIMIT 1")) return;
  for (const session of new Set([...changed, ...sessionsNamed(transaction, [...namedSessions])])) {
    pairWithin(transaction, session);
    const sql = "SELECT key AS value FROM actions WHERE session = ? AND +key < 0";
    for (const key of database.column<number>(sql, session)) commits.add(key);
  }
  for (const key of commits) pairCommit(transaction, key);
  // A logged decision or rule that has been struck is no hit either.
  const struck = `SELECT part AS value FROM events WHERE eventId IN (${STRUCK}) AND +type IN ('decision', 'rule')`;
  for (const part of database.column<number>(struck)) transaction.setFlag(part, Flag.visible, false);
}

/** Lets go of a session that leaves the index. */
export function releaseCounterparts(transaction: Transaction, session: number): void {
  transaction.work.hasLost = true;
  const sql =
    "SELECT part, key, namedSession FROM events WHERE sessionId = (SELECT sessionId FROM sessions WHERE id = ?)";
  for (const { part, key, namedSession } of transaction.database.all<{
    part: number;
    key: number | null;
    namedSession: string | null;
  }>(sql, session)) {
    saveCounterpart(transaction, part, namedSession, null);
    if (key !== null && key < 0) transaction.commits.add(key);
  }
}

/** A hook inside a sub-agent may give the sub-agent's id as the session's. */
function sessionsNamed({ database }: Transaction, names: readonly string[]): number[] {
  if (names.length === 0) return [];
  const listed = "IN (SELECT value FROM json_each(?1))";
  return database.column<number>(
    `SELECT id AS value FROM sessions WHERE sessionId ${listed}
     UNION SELECT session FROM turns WHERE session IN (SELECT id FROM sessions WHERE provider = 'copilot') AND agent ${listed}`,
    JSON.stringify(names),
  );
}

function pairWithin(transaction: Transaction, session: number): void {
  const { database } = transaction;
  const sessionId = database.get<{ sessionId: string }>(
    "SELECT sessionId FROM sessions WHERE id = ?",
    session,
  )?.sessionId;
  if (sessionId === undefined) return;
  const logged = database.all<Logged>(
    `${LOGGED} WHERE namedSession IN (SELECT ?1 UNION SELECT agent FROM turns WHERE session = ?2 AND agent != '' AND NOT inherited)
       AND coalesce(key, 0) >= 0 ORDER BY time, part`,
    sessionId,
    session,
  );
  if (logged.length === 0) return;
  const actions = database
    .all<Action>(
      "SELECT key, signature, time, part + min(other, 0) AS call FROM actions WHERE session = ? AND key >= 0 ORDER BY time, part",
      session,
    )
    .filter(({ call }) => transaction.has(call, Flag.own));
  const counterparts = pair(logged, actions);
  for (const event of logged) {
    const counterpart = event.type === "prompt" ? 0 : (counterparts.get(event) ?? null);
    if (counterpart !== event.counterpart || sessionId !== event.sessionId)
      saveCounterpart(transaction, event.part, sessionId, counterpart);
  }
}

/** By id. Without one, by what they say: in order, or by time where a hook saw only some. */
function pair(logged: readonly Logged[], actions: readonly Action[]): Map<Logged, number> {
  const unclaimed = new Map(actions.map((action) => [action.key, action]));
  const counterparts = new Map<Logged, number>();
  for (const event of logged)
    if (event.key !== null && unclaimed.delete(event.key)) counterparts.set(event, event.key);
  const candidates = bySignature(unclaimed.values());
  for (const [signature, events] of bySignature(logged.filter((event) => !counterparts.has(event)))) {
    const left = candidates.get(signature) ?? [];
    const inOrder = left.length === events.length;
    for (const event of events) {
      const distance = (at: number) => Math.abs((left[at]?.time ?? 0) - (event.time ?? 0));
      const nearest = inOrder
        ? 0
        : left.reduce((best, _, at) => (distance(at) < distance(best) ? at : best), 0);
      const [action] = left.splice(nearest, 1);
      if (action) counterparts.set(event, action.key);
    }
  }
  return counterparts;
}

function bySignature<Item extends Sighting>(items: Iterable<Item>): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) {
    const group = groups.get(item.signature);
    if (group) group.push(item);
    else groups.set(item.signature, [item]);
  }
  return groups;
}

/** Seven digits can name two commits, so the subject, the session or the project must agree too. */
function pairCommit(transaction: Transaction, key: number): void {
  const { database } = transaction;
  const rows = database.all<{ part: number; call: number; sessionId: string }>(
    `SELECT events.part, actions.part + min(other, 0) AS call, sessions.sessionId FROM events
     JOIN actions ON actions.key = events.key AND actions.key < 0 JOIN sessions ON sessions.id = actions.session
     WHERE events.key = ? AND events.key < 0
       AND (events.signature = actions.signature OR namedSession = sessions.sessionId OR events.project = sessions.project)
     ORDER BY actions.time DESC`,
    key,
  );
  for (const { part, call, sessionId } of rows)
    if (transaction.has(call, Flag.own)) saveCounterpart(transaction, part, sessionId, key);
}

export function saveCounterpart(
  transaction: Transaction,
  part: number,
  sessionId: string | null,
  counterpart: number | null,
): void {
  transaction.database.run(
    "UPDATE events SET sessionId = ?, counterpart = ? WHERE part = ?",
    sessionId,
    counterpart,
    part,
  );
  transaction.setFlag(part, Flag.visible, counterpart === null);
}
