import { unlinkSync } from "node:fs";
import { BacktrailError } from "@backtrail/schema";
import { DRAFT, isInUse, moveFile, removeFile } from "@backtrail/schema/files";
import { BUSY_TIMEOUT, Database } from "./database.js";
import { createPrivateFile } from "./lock.js";

/**
 * Writes a database anew from its rows. SQLite leaves bytes of deleted rows in free pages, in the write-ahead log and,
 * even with `secure_delete`, in pages that it has balanced. The caller holds its lock, and has closed it.
 */
export function rewriteDatabase(path: string): void {
  const draft = path + DRAFT;
  try {
    removeFile(draft);
    createPrivateFile(draft);
    withDatabase(path, (database) => database.run("VACUUM INTO ?", draft));
    withDatabase(draft, (database) => database.exec("PRAGMA journal_mode = WAL"));
    // Readers that have the old file open must not share a write-ahead log with those of the new one.
    unlinkSync(path);
    for (const suffix of ["-wal", "-shm"]) removeFile(path + suffix);
    moveFile(draft, path);
  } catch (error) {
    if (!isInUse(error)) throw error;
    withDatabase(path, (database) => vacuumInPlace(database, path));
  } finally {
    removeFile(draft);
  }
}

/** For a file that is open elsewhere, which Windows refuses to replace. It writes everything three times. */
export function vacuumInPlace(database: Database, path: string): void {
  database.exec("VACUUM");
  if (database.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy)
    throw new BacktrailError(
      "busy",
      `Another process is still reading ${path}. Try again when it has finished.`,
    );
}

function withDatabase(path: string, work: (database: Database) => void): void {
  const database = new Database(path);
  try {
    database.exec(BUSY_TIMEOUT);
    work(database);
  } finally {
    database.close();
  }
}
