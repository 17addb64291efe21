import type { DigestedSession, EventDigest, WorkPlace } from "@backtrail/activity/digests";
import type { BacktrailEvent, SessionKey } from "@backtrail/schema";
import type { IndexChanges, StampedTurn } from "../projection/index-changes.js";
import { Projection } from "../projection/projection.js";
import { sourceName, sourceOf } from "../projection/source-name.js";
import { type PackedDigest, packDigest } from "./packing.js";

const EVENTS_AT_ONCE = 2000;
const SESSION = "(SELECT id FROM sessions WHERE sessionId = ? AND provider = ?)";

/** A signal that a digest fired. */
export interface SignalFiring {
  signal: string;
  /** The signals that fired on the same calls. */
  companions: string[];
  /** The time of the digest's last command that fired the signal and succeeded. */
  succeededAt: number | null;
}

/** The procedures that a digest shows. */
export interface Procedures {
  signals: SignalFiring[];
  routines: RoutineRun[];
}

/** All that the store keeps of a turn's parts. It is plain data, so it can cross between threads. */
export interface PackedTurn extends Procedures {
  time: number | null;
  data: PackedDigest;
  signatures: string[];
  /** Those of the errors that its passing runs printed. */
  noise: string[];
}

/** How a session's digests must change. */
export interface SessionUpdate {
  stamp: string;
  session: DigestedSession;
  /** Turns that are new or have changed. */
  turns: (StampedTurn & PackedTurn)[];
  /** The stamps of turns that it no longer has as they were. */
  outdated: string[];
}

/** A success of a command that tests, lints, builds or runs a project. */
export interface RoutineRun {
  kind: string;
  command: string;
  /** It names single files or tests. */
  isPartial: boolean;
  /** The project's main checkout, from which the command works. */
  directory: string;
  /** Epoch milliseconds. */
  time: number | null;
  ref: string;
}

/** The half of the activity store that keeps it up to date. */
export class ActivityWriter extends Projection {
  /** The stamps of a session's turns. */
  turnStamps({ sessionId, provider }: SessionKey): string[] {
    const sql = `SELECT stamp AS value FROM digests WHERE session = ${SESSION}`;
    return this.database.column<string>(sql, sessionId, provider);
  }

  /** Replaces the digests of a session that are out of date. */
  saveSession({ stamp, session, turns, outdated }: SessionUpdate): void {
    const database = this.writing;
    const { id: row } = database.get(
      "INSERT INTO sessions VALUES (NULL, ?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json RETURNING id",
      session.provider,
      session.sessionId,
      JSON.stringify(session),
    ) as { id: number };
    if (outdated.length > 0) {
      const sql = "DELETE FROM digests WHERE session = ? AND stamp IN (SELECT value FROM json_each(?))";
      database.run(sql, row, JSON.stringify(outdated));
    }
    const project = this.#projectRow(session);
    for (const turn of turns) {
      const id = database.insert(
        "INSERT INTO digests (session, agent, number, stamp, abandoned, branch, project, time, data) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        row,
        turn.agent,
        turn.number,
        turn.stamp,
        turn.abandoned,
        turn.branch,
        project,
        turn.time,
        turn.data,
      );
      for (const [position, text] of [...new Set([...turn.signatures, ...turn.noise])].entries()) {
        database.run("INSERT OR IGNORE INTO signatures (text) VALUES (?)", text);
        const sql =
          "INSERT OR IGNORE INTO failures SELECT id, ?, ?, ?, ?, ?, ? FROM signatures WHERE text = ?";
        database.run(sql, id, row, project, turn.time, Number(turn.noise.includes(text)), position, text);
      }
      this.addProcedures(id, session.sessionId, turn);
    }
    this.record(sourceName(session), stamp);
  }

  /** Drops a session. */
  removeSession({ sessionId, provider }: SessionKey): void {
    this.writing.run(`DELETE FROM digests WHERE session = ${SESSION}`, sessionId, provider);
    this.writing.run(`DELETE FROM sessions WHERE id = ${SESSION}`, sessionId, provider);
    this.record(sourceName({ sessionId, provider }), null);
  }

  /** Digests the events that the index has gained or amended, and drops those that it has lost. */
  followEvents(index: IndexChanges, digest: (event: BacktrailEvent) => Omit<EventDigest, "id">): void {
    let last = this.value<number>("lastEvent") ?? 0;
    for (let more = true; more; ) {
      const events = index.eventsAfter(last, EVENTS_AT_ONCE);
      for (const { event } of events) this.#saveEvent(digest(event));
      last = events.at(-1)?.part ?? last;
      more = events.length === EVENTS_AT_ONCE;
    }
    this.setValue("lastEvent", last);
    this.#dropLostEvents(index);
  }

  /**
   * Drops all that the index no longer holds as it was digested, down to its name. The graph must be built anew.
   *
   * @param eventIds - Events that it is known to have lost, which saves comparing all.
   */
  discardOutdated(index: IndexChanges, eventIds: readonly string[]): void {
    const { changed, removed } = this.compare(index.sessions().stamps);
    for (const name of [...changed, ...removed]) this.removeSession(sourceOf(name) as SessionKey);
    for (const id of eventIds) this.#removeEvent(id);
    this.#dropLostEvents(index);
    const database = this.writing;
    const names = [...changed, ...removed, ...eventIds.map((eventId) => sourceName({ eventId }))];
    database.run("DELETE FROM sources WHERE name IN (SELECT value FROM json_each(?))", JSON.stringify(names));
    database.run("DELETE FROM projects WHERE id NOT IN (SELECT project FROM presence)");
  }

  #dropLostEvents(index: IndexChanges): void {
    const own = "FROM digests WHERE eventId IS NOT NULL";
    const followed = index.countEvents() - index.countEvents(this.value<number>("lastEvent") ?? 0);
    if (this.database.get<{ count: number }>(`SELECT count(*) AS count ${own}`)?.count === followed) return;
    const kept = new Set(index.eventIds());
    for (const id of this.database.column<string>(`SELECT eventId AS value ${own}`))
      if (!kept.has(id)) this.#removeEvent(id);
  }

  #saveEvent(digest: Omit<EventDigest, "id">): void {
    const eventId = digest.event.event_id;
    const data = packDigest(digest);
    const database = this.writing;
    if (database.get("SELECT 1 FROM digests WHERE eventId = ? AND data = ?", eventId, data)) return;
    this.#removeEvent(eventId);
    const sql = "INSERT INTO digests (eventId, project, time, data) VALUES (?, ?, ?, ?)";
    database.run(sql, eventId, this.#projectRow(digest), digest.time, data);
  }

  #removeEvent(eventId: string): void {
    this.writing.run("DELETE FROM digests WHERE eventId = ?", eventId);
    this.record(sourceName({ eventId }), null);
  }

  /** Records the signals that a digest fired, and the routine commands that succeeded in it. */
  addProcedures(digest: number, sessionId: string | null, { signals, routines }: Procedures): void {
    for (const { signal, companions, succeededAt } of signals) {
      const sql =
        "INSERT OR REPLACE INTO signals SELECT ?, project, ?, id, ?, time, ? FROM digests WHERE id = ?";
      this.writing.run(sql, signal, sessionId ?? "", JSON.stringify(companions), succeededAt, digest);
    }
    for (const { kind, command, isPartial, directory, time, ref } of routines) {
      const sql =
        "INSERT OR REPLACE INTO routines SELECT id, ?, ?, project, ?, ?, ?, ?, ? FROM digests WHERE id = ?";
      this.writing.run(sql, kind, command, sessionId ?? "", Number(isPartial), directory, time, ref, digest);
    }
  }

  /** Drops all signals and routine commands, so that another catalogue can be applied. */
  clearSignals(): void {
    this.writing.exec("DELETE FROM signals; DELETE FROM routines");
  }

  #projectRow({ project, projectId }: WorkPlace): number {
    const sql = "SELECT id FROM projects WHERE project = ? AND projectId = ?";
    return (
      this.database.get<{ id: number }>(sql, project, projectId)?.id ??
      this.writing.insert("INSERT INTO projects (project, projectId) VALUES (?, ?)", project, projectId)
    );
  }
}
