import { existsSync, unlinkSync } from "node:fs";
import { BacktrailError } from "@backtrail/schema";
import { isInUse, removeFile } from "@backtrail/schema/files";
import { BUSY_TIMEOUT, Database } from "./database.js";

/** Deletes a database, or empties it where a file that is open cannot be deleted, as on Windows. */
export function removeIndex(path: string): void {
  try {
    if (existsSync(path)) unlinkSync(path);
  } catch (error) {
    if (!isInUse(error)) throw error;
    emptyInPlace(path);
    return;
  }
  for (const suffix of ["-wal", "-shm"]) removeFile(path + suffix);
}

export function emptyInPlace(path: string): void {
  const database = new Database(path);
  try {
    database.exec(`${BUSY_TIMEOUT}; BEGIN IMMEDIATE; PRAGMA user_version = 0`);
    // A virtual table has no root page, and takes its own tables with it.
    const tables = database.column<string>(
      "SELECT name AS value FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rootpage",
    );
    for (const table of tables) database.exec(`DROP TABLE IF EXISTS "${table.replaceAll('"', '""')}"`);
    // What was dropped would stay readable in free pages and in the write-ahead log.
    database.exec("COMMIT; VACUUM");
    if (database.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy) {
      throw new BacktrailError(
        "busy",
        `Another process is still reading ${path}. Try again when it has finished.`,
      );
    }
  } finally {
    database.close();
  }
}
