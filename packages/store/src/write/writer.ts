import type { BacktrailEvent, SessionKey } from "@backtrail/schema";
import type { PassageRecord } from "../catalog/passages.js";
import { findCounterparts } from "../events/counterparts.js";
import { linkWork } from "../events/links.js";
import { forgottenTurnsNote, type TurnPosition } from "../link/forgotten-turns.js";
import { linkTouched } from "../link/link.js";
import { readSegments } from "../postings/structure.js";
import { BUSY_TIMEOUT, type Database } from "../sqlite/database.js";
import { TERM_TABLES, type TermTable } from "../tables/definition.js";
import { readMeta, writeMeta } from "../tables/meta.js";
import { TermEncoder } from "../terms/encoder.js";
import { addBatch, findSession } from "./add-batch.js";
import type { Batch } from "./batch.js";
import { addEvent, clearEvents } from "./events.js";
import { addPassage, removePassages } from "./passages.js";
import { removeSession } from "./remove-session.js";
import { Transaction } from "./transaction.js";

/** Each FTS5 segment costs every query one seek a word. */
const MOST_SEGMENTS = 6;
const TIDY_PAGES = 64;
const MERGE_STEP_PAGES = 2000;

/** Changes the index. Nothing shows to readers before `commit`. Its holder must have the writer's lock. */
export class IndexWriter {
  readonly #database: Database;
  #open: Transaction | undefined;
  #openEncoder: TermEncoder | undefined;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  get #transaction(): Transaction {
    this.#open ??= new Transaction(this.#database);
    return this.#open;
  }

  get #encoder(): TermEncoder {
    this.#openEncoder ??= new TermEncoder(2 ** 14);
    return this.#openEncoder;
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
    this.setNote(forgottenTurnsNote(sessionId), JSON.stringify(turns));
  }

  /** Links the sessions that changed, and makes all changes visible at once. */
  commit(): void {
    if (!this.#open) return;
    const changed = [...this.#open.touched];
    linkTouched(this.#open);
    findCounterparts(this.#open, changed);
    if (this.#open.hasNewWork) linkWork(this.#open);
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

  /**
   * Merges a bounded amount of the full-text segments, if there are many. Every refresh calls this, so that
   * none has to wait for a large merge.
   */
  tidy(): void {
    this.commit();
    this.#endFirstBuild();
    for (const table of TERM_TABLES) {
      if (readSegments(this.#database, table).length > MOST_SEGMENTS) this.#merge(table, TIDY_PAGES);
    }
  }

  /**
   * Merges all full-text segments, which also erases the terms of removed sessions, and gives free pages back to
   * the file system. It works in steps, which lets the file reuse its pages instead of doubling.
   */
  compact(): void {
    this.commit();
    this.#endFirstBuild();
    const database = this.#database;
    for (const table of TERM_TABLES) {
      for (let pages = -MERGE_STEP_PAGES; this.#merge(table, pages); pages = MERGE_STEP_PAGES);
    }
    database.exec("PRAGMA incremental_vacuum; PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(TRUNCATE)");
    database.exec(BUSY_TIMEOUT);
  }

  #endFirstBuild(): void {
    if (readMeta(this.#database, "firstLaterPart") !== undefined) return;
    writeMeta(this.#database, "firstLaterPart", readMeta<number>(this.#database, "nextPart") ?? 1);
  }

  /** Returns whether there was anything to merge. A negative count starts a merge of every segment. */
  #merge(table: TermTable, pages: number): boolean {
    const database = this.#database;
    const changes = () => database.get<{ count: number }>("SELECT total_changes() AS count")?.count ?? 0;
    const before = changes();
    database.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', CAST(? AS INTEGER))`, pages);
    return changes() - before > 1;
  }
}
