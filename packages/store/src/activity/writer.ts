import type { Database } from "../sqlite/database.js";
import { readMeta, writeMeta } from "../tables/meta.js";
import type { EventDigest, Place, SessionUpdate } from "./digest.js";
import { packDigest } from "./packing.js";

/** Changes the activity store. Nothing shows to readers before `commit`. Its holder must have the store's lock. */
export class ActivityWriter {
  readonly #database: Database;
  #isOpen = false;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  get #writing(): Database {
    if (!this.#isOpen) this.#database.exec("BEGIN IMMEDIATE");
    this.#isOpen = true;
    return this.#database;
  }

  /** The stamp of each session, as the index gave it. */
  sessionStamps(): string[] {
    return this.#database.column<string>("SELECT stamp AS value FROM sessions");
  }

  /** The stamps of a session's turns. */
  turnStamps(row: number): string[] {
    return this.#database.column<string>("SELECT stamp AS value FROM digests WHERE session = ?", row);
  }

  /** Replaces the digests of a session that are out of date. */
  saveSession({ row, stamp, session, turns, outdated }: SessionUpdate): void {
    const database = this.#writing;
    const json = JSON.stringify(session);
    const known = database.get<{ json: string }>("SELECT json FROM sessions WHERE id = ?", row);
    const { provider, sessionId } = session;
    database.run(
      "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)",
      row,
      provider,
      sessionId,
      stamp,
      json,
    );
    if (outdated.length > 0) {
      const sql = "DELETE FROM digests WHERE session = ? AND stamp IN (SELECT value FROM json_each(?))";
      database.run(sql, row, JSON.stringify(outdated));
    }
    const project = this.#projectRow(session);
    for (const turn of turns) {
      const id = database.insert(
        "INSERT INTO digests (session, agent, number, stamp, project, time, data) VALUES (?, ?, ?, ?, ?, ?, ?)",
        row,
        turn.agent,
        turn.number,
        turn.stamp,
        project,
        turn.time,
        turn.data,
      );
      for (const text of turn.signatures) {
        database.run("INSERT OR IGNORE INTO signatures (text) VALUES (?)", text);
        const sql = "INSERT OR IGNORE INTO failures SELECT id, ?, ?, ? FROM signatures WHERE text = ?";
        database.run(sql, id, project, turn.time, text);
      }
    }
    if (known?.json !== json || turns.length + outdated.length > 0) this.#announce(provider, sessionId);
  }

  /** Drops a session, by its row in the index. */
  removeSession(row: number): void {
    const database = this.#writing;
    database.run(
      "INSERT OR REPLACE INTO changes (provider, name) SELECT provider, sessionId FROM sessions WHERE id = ?",
      row,
    );
    database.run("DELETE FROM digests WHERE session = ?", row);
    database.run("DELETE FROM sessions WHERE id = ?", row);
  }

  /** Adds an event's digest, in place of an earlier one. */
  saveEvent(digest: Omit<EventDigest, "id">): void {
    const eventId = digest.event.event_id;
    const data = packDigest(digest);
    const database = this.#writing;
    if (database.get("SELECT 1 FROM digests WHERE eventId = ? AND data = ?", eventId, data)) return;
    this.removeEvent(eventId);
    const sql = "INSERT INTO digests (eventId, project, time, data) VALUES (?, ?, ?, ?)";
    database.run(sql, eventId, this.#projectRow(digest), digest.time, data);
  }

  /** Drops an event. */
  removeEvent(eventId: string): void {
    this.#writing.run("DELETE FROM digests WHERE eventId = ?", eventId);
    this.#announce("", eventId);
  }

  /** How many events have a digest. */
  countEvents(): number {
    const sql = "SELECT count(*) AS count FROM digests WHERE eventId IS NOT NULL";
    return this.#database.get<{ count: number }>(sql)?.count ?? 0;
  }

  /** The ids of the events that have a digest. */
  eventIds(): string[] {
    return this.#database.column<string>("SELECT eventId AS value FROM digests WHERE eventId IS NOT NULL");
  }

  /** Records that a digest fired a signal. */
  addSignal(
    digest: number,
    sessionId: string | null,
    { signal, companions, succeededAt }: { signal: string; companions: string[]; succeededAt: number | null },
  ): void {
    const sql =
      "INSERT OR REPLACE INTO signals SELECT ?, project, ?, id, ?, time, ? FROM digests WHERE id = ?";
    this.#writing.run(sql, signal, sessionId ?? "", JSON.stringify(companions), succeededAt, digest);
  }

  /** Drops all signals, so that another catalogue can be applied. */
  clearSignals(): void {
    this.#writing.exec("DELETE FROM signals");
  }

  /** Keeps a value of the caller's, which `ActivityStore.note` returns. */
  setNote(name: string, value: string | number): void {
    if (readMeta(this.#database, `note:${name}`) !== value) writeMeta(this.#writing, `note:${name}`, value);
  }

  /** Makes all changes visible at once. */
  commit(): void {
    if (this.#isOpen) this.#database.exec("COMMIT");
    this.#isOpen = false;
  }

  /** Drops what is not committed. */
  rollback(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    try {
      this.#database.exec("ROLLBACK");
    } catch {
      // A full disk has ended the transaction already.
    }
  }

  #announce(provider: string, name: string): void {
    this.#writing.run("INSERT OR REPLACE INTO changes (provider, name) VALUES (?, ?)", provider, name);
  }

  #projectRow({ project, projectId }: Place): number {
    const sql = "SELECT id FROM projects WHERE project = ? AND projectId = ?";
    return (
      this.#database.get<{ id: number }>(sql, project, projectId)?.id ??
      this.#writing.insert("INSERT INTO projects (project, projectId) VALUES (?, ?)", project, projectId)
    );
  }
}
