import { existsSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { withScratch } from "./kernel/kernel.js";
import { Snapshot } from "./snapshot.js";
import { BUSY_TIMEOUT, Database, isUnwritable } from "./sqlite/database.js";
import { createPrivateFile } from "./sqlite/lock.js";
import { removeIndex } from "./sqlite/remove.js";
import { INDEX_VERSION, TABLES } from "./tables/definition.js";
import { readMeta } from "./tables/meta.js";
import { IndexWriter } from "./write/writer.js";

/** The SQLite index. Any number of processes read it while one writes. */
export class Index {
  readonly #database: Database;
  readonly #path: string | null;
  readonly #identity: string;
  readonly #isFrozen: boolean;
  #cached: { revision: number | undefined; snapshot: Snapshot } | undefined;

  private constructor(database: Database, path: string | null, isFrozen = false) {
    this.#database = database;
    this.#path = path;
    this.#isFrozen = isFrozen;
    this.#identity = this.#currentIdentity();
  }

  /** Opens an index to read, also in a folder that cannot be written. Null when there is none of this version. */
  static open(path: string): Index | null {
    if (!existsSync(path)) return null;
    try {
      return Index.#connect(path, path, false);
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      // Without its write-ahead log, which the last writer removed, SQLite needs to be told that the file stands still.
      return Index.#connect(`${pathToFileURL(path).href}?immutable=1`, path, true);
    }
  }

  /** Makes an empty index in place of whatever is there. The caller holds the writer's lock. */
  static create(path: string): Index {
    removeIndex(path);
    createPrivateFile(path);
    const database = new Database(path);
    database.exec(
      `${BUSY_TIMEOUT}; PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL`,
    );
    database.exec(`BEGIN; ${TABLES} PRAGMA user_version = ${INDEX_VERSION}; COMMIT`);
    return new Index(database, path);
  }

  /** An empty index that is never written to disk. */
  static inMemory(): Index {
    const database = new Database(":memory:");
    database.exec(TABLES);
    return new Index(database, null);
  }

  static #connect(location: string, path: string, isFrozen: boolean): Index | null {
    const database = new Database(location, isFrozen);
    try {
      // A search reads most pages once, and a small cache reuses memory instead of faulting more in.
      database.exec(`${BUSY_TIMEOUT}; PRAGMA cache_size = 64`);
      const version = database.get<{ user_version: number }>("PRAGMA user_version")?.user_version;
      if (version === INDEX_VERSION) return new Index(database, path, isFrozen);
    } catch (error) {
      database.close();
      throw error;
    }
    database.close();
    return null;
  }

  /** False once another process has deleted or replaced the file. Open it again then. */
  get isCurrent(): boolean {
    return this.#identity === this.#currentIdentity();
  }

  /** Runs `reader` on one consistent state. It must not wait for anything. */
  read<Result>(reader: (snapshot: Snapshot) => Result): Result {
    this.#database.exec("SAVEPOINT reading");
    try {
      const revision = readMeta<number>(this.#database, "revision");
      if (!this.#cached || this.#cached.revision !== revision) {
        this.#cached = { revision, snapshot: new Snapshot(this.#database) };
      }
      const { snapshot } = this.#cached;
      return withScratch(() => reader(snapshot));
    } finally {
      this.#database.exec("RELEASE reading");
    }
  }

  /** Starts changing the index. The caller holds the writer's lock. */
  writer(): IndexWriter {
    // The archive is the truth, so the index may lose its last commits to a power cut.
    this.#database.exec(
      "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = 8000000; PRAGMA wal_autocheckpoint = 4000",
    );
    return new IndexWriter(this.#database);
  }

  /** What SQLite finds wrong with the file, after reading all of it. Empty when it is sound. */
  faults(): string[] {
    const rows = this.#database.all<{ quick_check: string }>("PRAGMA quick_check(5)");
    return rows.flatMap(({ quick_check: fault }) => (fault === "ok" ? [] : fault));
  }

  /** Releases the file. */
  close(): void {
    this.#database.close();
  }

  #currentIdentity(): string {
    const stats = this.#path === null ? undefined : statSync(this.#path, { throwIfNoEntry: false });
    return this.#isFrozen
      ? `${stats?.ino} ${stats?.mtimeMs} ${existsSync(`${this.#path}-wal`)}`
      : `${stats?.ino}`;
  }
}
