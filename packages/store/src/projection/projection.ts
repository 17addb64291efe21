import type { Database } from "../sqlite/database.js";
import { readMeta, writeMeta } from "../tables/meta.js";

/** The tables that every projection has. */
export const BOOKKEEPING = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
INSERT INTO meta VALUES ('epoch', hex(randomblob(8)));
-- Each source that was read, in the order of their latest changes. Only those that are compared have a stamp.
CREATE TABLE sources (sequence INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, stamp TEXT);
CREATE INDEX sourceStamps ON sources (name, stamp) WHERE stamp IS NOT NULL;
`;

/**
 * A database whose rows are derived from sources, such as sessions, and can always be derived again. It records
 * what it has read, so that an update reads only what has changed. `withProjection` opens one.
 */
export class Projection {
  protected readonly database: Database;
  #isWriting = false;

  /** @internal */
  constructor(database: Database) {
    this.database = database;
  }

  /** Differs once it was built anew. Cursors and row ids of another epoch mean nothing. */
  get epoch(): string {
    return this.value<string>("epoch") ?? "";
  }

  /** Compares what was recorded with the stamp that each source has now. */
  compare(stamps: ReadonlyMap<string, string>): { changed: string[]; removed: string[] } {
    const sql =
      "SELECT json_group_array(json_array(name, stamp)) AS list FROM sources WHERE stamp IS NOT NULL";
    const recorded = new Map<string, string>(
      JSON.parse(this.database.get<{ list: string }>(sql)?.list ?? "[]"),
    );
    return {
      changed: [...stamps].flatMap(([name, stamp]) => (recorded.get(name) === stamp ? [] : name)),
      removed: [...recorded.keys()].filter((name) => !stamps.has(name)),
    };
  }

  /** The sources that were recorded after a cursor, for a projection that is derived from this one. From 0, all. */
  changesSince(cursor: number): { cursor: number; names: string[] } {
    const sql = "SELECT sequence, name FROM sources WHERE sequence > ? ORDER BY sequence";
    const rows = this.database.all<{ sequence: number; name: string }>(sql, cursor);
    return { cursor: rows.at(-1)?.sequence ?? cursor, names: rows.map(({ name }) => name) };
  }

  /** A value kept by {@link setValue}. */
  value<Value extends string | number>(name: string): Value | undefined {
    return readMeta<Value>(this.database, name);
  }

  /** Keeps a value, such as a cursor, with the rows that it describes. */
  setValue(name: string, value: string | number): void {
    if (this.value(name) !== value) writeMeta(this.writing, name, value);
  }

  /** Makes all changes so far visible at once. */
  commit(): void {
    if (this.#isWriting) this.database.exec("COMMIT");
    this.#isWriting = false;
  }

  /** Drops what is not committed. */
  rollback(): void {
    if (!this.#isWriting) return;
    this.#isWriting = false;
    try {
      this.database.exec("ROLLBACK");
    } catch {
      // A full disk has ended the transaction already.
    }
  }

  /** Releases the file. */
  close(): void {
    try {
      // The add-on closes only once its statements are collected. Until then the log would keep removed text.
      if (this.database.get<{ count: number }>("SELECT total_changes() AS count")?.count)
        this.database.exec("PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(TRUNCATE)");
    } catch {
      // A failure here loses nothing: what was committed is safe in the write-ahead log.
    }
    this.database.close();
  }

  /** The database, within a transaction that {@link commit} ends. */
  protected get writing(): Database {
    if (!this.#isWriting) this.database.exec("PRAGMA cache_size = -16000; BEGIN IMMEDIATE");
    this.#isWriting = true;
    return this.database;
  }

  /** Records that a source's rows were replaced. One that is gone, or is never compared, has no stamp. */
  protected record(name: string, stamp: string | null): void {
    this.writing.run("INSERT OR REPLACE INTO sources (name, stamp) VALUES (?, ?)", name, stamp);
  }
}
