import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { BUSY_TIMEOUT, Database, failureOf, isUnwritable } from "../sqlite/database.js";
import { createPrivateFile } from "../sqlite/lock.js";
import { removeIndex } from "../sqlite/remove.js";

/** The tables of a file that can always be made again, so that one of another version is replaced. */
export interface Layout {
  version: number;
  tables: string;
}

const SETTINGS = `${BUSY_TIMEOUT}; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4000000`;

/** Opens a derived file, also in a folder that cannot be written. Null when it is missing, damaged or of another version. */
export function openDisposable(path: string, { version }: Layout): Database | null {
  if (!existsSync(path)) return null;
  const connect = (location: string, readOnly: boolean) => {
    const database = new Database(location, readOnly);
    try {
      database.exec(SETTINGS);
      if (database.get<{ user_version: number }>("PRAGMA user_version")?.user_version === version)
        return database;
    } catch (error) {
      if (failureOf(error) !== "corrupt") {
        database.close();
        throw error;
      }
    }
    database.close();
    return null;
  };
  try {
    return connect(path, false);
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    return connect(`${pathToFileURL(path).href}?immutable=1`, true);
  }
}

/** Makes an empty file in place of whatever is there, under the caller's lock. With a null path it is in memory. */
export function createDisposable(path: string | null, { version, tables }: Layout): Database {
  if (path !== null) {
    removeIndex(path);
    createPrivateFile(path);
  }
  const database = new Database(path ?? ":memory:");
  database.exec(`PRAGMA page_size = 8192; ${SETTINGS}; PRAGMA journal_mode = WAL`);
  database.exec(`BEGIN; ${tables} PRAGMA user_version = ${version}; COMMIT`);
  return database;
}
