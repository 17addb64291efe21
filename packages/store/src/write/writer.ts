import type { BacktrailEvent, SessionKey } from "@backtrail/schema";
import type { PassageRecord } from "../catalog/passages.js";
import { findCounterparts } from "../events/counterparts.js";
import { linkWork } from "../events/links.js";
import { forgottenTurnsNote, type TurnPosition } from "../link/forgotten-turns.js";
import { linkTouched } from "../link/link.js";
import type { TermSegment } from "../postings/segment.js";
import { planMerges, rewrite, segmentsWithRemoved } from "../postings/upkeep.js";
import { BUSY_TIMEOUT, type Database } from "../sqlite/database.js";
import { readMeta, writeMeta } from "../tables/meta.js";
import { listSegments } from "../tables/term-segments.js";
import { TermEncoder } from "../terms/encoder.js";
import { addBatch, findSession } from "./add-batch.js";
import type { Batch } from "./batch.js";
import { addEvent, clearEvents, removeEvents } from "./events.js";
import { addPassage, removePassages } from "./passages.js";
import { removeSession } from "./remove-session.js";
import { Transaction } from "./transaction.js";

/** Each segment costs every query a seek for each word, but most refreshes should have nothing to merge. */
const FEWEST_TO_TIDY = 4;

/** Changes the index. Nothing shows to readers before `commit`. Its holder must have the writer's lock. */
export class IndexWriter {
  readonly #database: Database;
  readonly #encoder = new TermEncoder();
  #open: Transaction | undefined;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  get #transaction(): Transaction {
    this.#open ??= new Transaction(this.#database, this.#encoder);
    return this.#open;
  }

  /** Adds parsed parts. */
  add(batch: Batch): void {
    addBatch(this.#transaction, batch);
  }

  /** Adds an event that is already redacted. */
  addEvent(event: BacktrailEvent): void {
    addEvent(this.#transaction, this.#encoder, event);
  }

  /** Adds a passage of the wiki that is already redacted. */
  addPassage(passage: PassageRecord): void {
    addPassage(this.#transaction, this.#encoder, passage);
  }

  /** Drops all passages of a wiki page. */
  removePassages(page: string): void {
    removePassages(this.#transaction, page);
  }

  /** Counts a line of an event log that could not be read. */
  skipEvent(reason: string): void {
    this.#transaction.skip(0, reason, 1);
  }

  /** Drops all events, so that the logs can be read again. */
  clearEvents(): void {
    clearEvents(this.#transaction);
  }

  /** Drops some events, and returns their ids. Null when all must be cleared instead. */
  removeEvents(ids: readonly string[]): string[] | null {
    return removeEvents(this.#transaction, ids);
  }

  /** Drops a session from the index. The archive keeps it. */
  removeSession(session: SessionKey): void {
    const id = findSession(this.#database, session);
    if (id !== undefined) removeSession(this.#transaction, id);
  }

  /** Keeps a value of the caller's, which `Index.note` returns until the index is rebuilt. */
  setNote(name: string, value: string | number | Uint8Array): void {
    writeMeta(this.#transaction.database, `note:${name}`, value);
  }

  /** Keeps the outline of a forgotten session's turns, so that its forks' turns keep their numbers. */
  setForgottenTurns(sessionId: string, turns: readonly TurnPosition[]): void {
    const [name, json] = [forgottenTurnsNote(sessionId), JSON.stringify(turns)];
    if (readMeta(this.#database, `note:${name}`) === json) return;
    this.setNote(name, json);
    const forks = this.#database.column<number>(
      "SELECT id AS value FROM sessions WHERE namedParent = ?",
      sessionId,
    );
    for (const fork of forks) this.#transaction.touched.add(fork);
  }

  /** Links the sessions that changed, and makes all changes visible at once. */
  commit(): void {
    if (!this.#open) return;
    const changed = [...this.#open.touched];
    linkTouched(this.#open);
    findCounterparts(this.#open, changed);
    linkWork(this.#open);
    this.#open.commit();
    this.#open = undefined;
  }

  /** Drops what is not committed. */
  rollback(): void {
    if (!this.#open) return;
    this.#open = undefined;
    try {
      this.#database.exec("ROLLBACK");
    } catch {
      // After a full disk or an I/O error, SQLite has already rolled back.
    }
  }

  /** Commits, and merges the small segments of the full-text index once there are several. Every refresh calls this. */
  tidy(): void {
    this.commit();
    for (const run of planMerges(listSegments(this.#database), FEWEST_TO_TIDY)) this.#rewrite(run);
  }

  /** Commits, merges all segments that are worth it, and erases what was removed. */
  compact(): void {
    this.commit();
    for (const run of planMerges(listSegments(this.#database), 2)) this.#rewrite(run);
    this.erase();
  }

  /**
   * Commits, and takes the terms and positions of all removed parts out of the full-text index. Only the segments that
   * hold such parts are written again. Free pages go back to the file system.
   */
  erase(): void {
    this.commit();
    const database = this.#database;
    for (const segment of segmentsWithRemoved(database)) this.#rewrite([segment]);
    database.exec("PRAGMA incremental_vacuum; PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(TRUNCATE)");
    database.exec(BUSY_TIMEOUT);
  }

  /** Each has a transaction of its own, which keeps the write-ahead log short. */
  #rewrite(run: readonly TermSegment[]): void {
    rewrite(this.#transaction.database, run);
    this.commit();
  }
}
