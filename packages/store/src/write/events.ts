import { type BacktrailEvent, eventText } from "@backtrail/schema";
import { directoryKey } from "@backtrail/schema/log";
import { identityOf } from "../events/identity.js";
import { Flag, KINDS } from "../tables/kinds.js";
import type { TermEncoder } from "../terms/encoder.js";
import type { Transaction } from "./transaction.js";

const DEFAULT_SALIENCE = 0.5;
/** These events record what was done to history, such as a tag or a sync, and are not searched. */
const BOOKKEEPING = /^(?:session_(?:tag|archive)$|audit_|tombstone)/;

/** Indexes an event. One that is already known under its id is merged with it, keeping the longer values. */
export function addEvent(transaction: Transaction, encoder: TermEncoder, added: BacktrailEvent): void {
  const { database } = transaction;
  const known = database.get<{ part: number; json: string }>(
    "SELECT part, json FROM events WHERE eventId = ?",
    added.event_id,
  );
  const earlier: BacktrailEvent | undefined = known && JSON.parse(known.json);
  if (earlier && isAnotherCommit(earlier, added)) {
    addEvent(transaction, encoder, { ...added, event_id: `git-${added.commit_hash}` });
    return;
  }
  const event = earlier ? merge(earlier, added) : added;
  const json = JSON.stringify(event);
  if (known?.json === json) return;
  if (known) removeEvent(transaction, known.part);

  const words = BOOKKEEPING.test(event.type) ? "" : eventText(event);
  const length = encoder.indexer.lengthOf(words);
  const parsed = Date.parse(event.timestamp ?? "");
  const time = Number.isNaN(parsed) ? null : parsed;
  const part = transaction.addPart({
    session: 0,
    turn: 0,
    previousTurn: 0,
    time,
    length,
    label: Math.round(Math.min(Math.max(salienceOf(event), 0), 1) * 100),
    flags: KINDS.indexOf("event") | (length > 0 ? Flag.visible : Flag.unsearchable),
  });
  transaction.postings.addText(part, words);
  const text = (value: unknown) => (typeof value === "string" && value ? value : null);
  const { key, signature, shape, sighting } = identityOf(event);
  if (sighting) transaction.work.projects.add(text(event.project) ?? "");
  if (sighting && known) transaction.work.hasLost = true;
  if (event.session_id) transaction.namedSessions.add(event.session_id);
  if (key !== null && key < 0) transaction.commits.add(key);
  database.run(
    "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?)",
    part,
    event.event_id,
    event.type,
    text(event.session_id),
    text(event.provider),
    text(event.project),
    text(event.project_id),
    event.cwd ? directoryKey(event.cwd) : null,
    text(event.git_branch),
    time,
    text(event.session_id),
    key,
    signature,
    shape,
    sighting,
    json,
  );
}

/** Forgets all events, so that the logs can be read again. */
export function clearEvents(transaction: Transaction): void {
  for (const part of transaction.database.column<number>("SELECT part AS value FROM events")) {
    removeEvent(transaction, part);
  }
  transaction.work.hasLost = true;
  transaction.database.run("DELETE FROM skips WHERE session = 0");
}

/**
 * Removes some events, and returns the ids under which they were indexed. It removes none and returns null when
 * only reading all logs again would be right: an event is not indexed, and may be counted as skipped, or it hides others.
 */
export function removeEvents(transaction: Transaction, ids: readonly string[]): string[] | null {
  // A commit whose id another has taken is indexed under its whole hash.
  const sql =
    "SELECT part, eventId, type FROM events WHERE eventId BETWEEN ?1 AND iif(?1 GLOB 'git-*', ?1 || 'g', ?1)";
  const found = ids.map((id) =>
    transaction.database.all<{ part: number; eventId: string; type: string }>(sql, id),
  );
  if (found.some((rows) => rows.length === 0 || rows.some(({ type }) => type === "strike"))) return null;
  const parts = new Map(found.flat().map(({ eventId, part }) => [eventId, part]));
  for (const part of parts.values()) removeEvent(transaction, part);
  if (parts.size > 0) transaction.work.hasLost = true;
  return [...parts.keys()];
}

/** A commit from git's log sums up work in few words, and would outrank the session that did it. */
function salienceOf({ type, committed_at, session_id, salience = DEFAULT_SALIENCE }: BacktrailEvent): number {
  return type === "git_commit" && committed_at && !session_id ? 0 : salience;
}

function removeEvent(transaction: Transaction, part: number): void {
  transaction.removePart(part);
  transaction.database.run("DELETE FROM events WHERE part = ?", part);
}

/** A commit's id holds only seven digits of its hash. */
function isAnotherCommit(
  { event_id, commit_hash: a }: BacktrailEvent,
  { commit_hash: b }: BacktrailEvent,
): boolean {
  if (typeof a !== "string" || typeof b !== "string" || event_id === `git-${b}`) return false;
  return event_id === `git-${b.slice(0, 7)}` && !a.startsWith(b) && !b.startsWith(a);
}

function merge(known: BacktrailEvent, added: BacktrailEvent): BacktrailEvent {
  const merged: BacktrailEvent = { ...added, ...known };
  for (const [field, value] of Object.entries(added)) {
    if (JSON.stringify(value ?? "").length > JSON.stringify(merged[field] ?? "").length)
      merged[field] = value;
  }
  return merged;
}
