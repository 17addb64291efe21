import { existsSync, mkdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Database, failureOf } from "./database.js";

/**
 * Takes the data folder's one writer's lock without waiting, and returns the function that releases it.
 * It is the operating system's lock on an empty database, so it ends with its process, however that ends.
 */
export function tryLock(path: string): (() => void) | "busy" | "readOnly" {
  let database: Database | undefined;
  try {
    createPrivateFile(path);
    const lock = new Database(path);
    database = lock;
    // The write proves that the folder is writable: SQLite opens a read-only file without complaint.
    lock.exec("BEGIN IMMEDIATE; PRAGMA user_version = 1");
    return () => lock.close();
  } catch (error) {
    database?.close();
    const failure = failureOf(error);
    if (failure === "busy" || failure === "readOnly") return failure;
    if (failure !== "corrupt" || statSync(path).size === 0) throw error;
    // Nobody can hold a lock on a file that is no database, and it has nothing to lose.
    truncateSync(path);
    return tryLock(path);
  }
}

/** SQLite gives its journals the mode of the database, and would create that readable by all. */
export function createPrivateFile(path: string): void {
  // Opening and closing a file that exists would drop this process's locks on it.
  if (existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, "", { flag: "a", mode: 0o600 });
}
