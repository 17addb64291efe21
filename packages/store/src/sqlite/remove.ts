import { existsSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { DRAFT, isInUse, removeFile } from "@backtrail/schema/files";
import { BUSY_TIMEOUT, Database, failureOf } from "./database.js";
import { vacuumInPlace } from "./rewrite.js";

/** Deletes a database, or empties it where a file that is open cannot be deleted, as on Windows. */
export function removeIndex(path: string): void {
  try {
    if (existsSync(path)) unlinkSync(path);
  } catch (error) {
    if (!isInUse(error)) throw error;
    emptyInPlace(path);
    return;
  }
  for (const suffix of ["-wal", "-shm", DRAFT]) removeFile(path + suffix);
}

export function emptyInPlace(path: string): void {
  try {
    dropTables(path);
  } catch (error) {
    if (failureOf(error) !== "corrupt") throw error;
    // SQLite cannot drop a damaged table.
    overwrite(path);
    dropTables(path);
  }
}

/** Writes a database without tables over a damaged one. */
function overwrite(path: string): void {
  const draft = path + DRAFT;
  removeFile(draft);
  const empty = new Database(draft);
  empty.exec("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
  empty.close();
  writeFileSync(path, readFileSync(draft));
  removeFile(draft);
}

function dropTables(path: string): void {
  const database = new Database(path);
  try {
    // If the tables turn out to be damaged, no page of the write-ahead log may outlast them.
    database.exec(`${BUSY_TIMEOUT}; PRAGMA wal_checkpoint(TRUNCATE)`);
    database.exec("BEGIN IMMEDIATE; PRAGMA user_version = 0");
    // A virtual table has no root page, and takes its own tables with it.
    const tables = database.column<string>(
      "SELECT name AS value FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rootpage",
    );
    for (const table of tables) database.exec(`DROP TABLE IF EXISTS "${table.replaceAll('"', '""')}"`);
    // What was dropped would stay readable in free pages and in the write-ahead log.
    database.exec("COMMIT");
    vacuumInPlace(database, path);
  } finally {
    database.close();
  }
}
