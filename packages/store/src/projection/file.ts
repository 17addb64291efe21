import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { BUSY_TIMEOUT, Database, failureOf, isUnwritable } from "../sqlite/database.js";
import { createPrivateFile } from "../sqlite/lock.js";
import { removeIndex } from "../sqlite/remove.js";
import { readMeta, writeMeta } from "../tables/meta.js";
import { BOOKKEEPING, type Projection } from "./projection.js";

/** A class of projection. A file of another version is replaced, and never migrated. */
export interface ProjectionClass<Store extends Projection> {
  new (database: Database): Store;
  readonly layout: { version: number; tables: string };
}

const SETTINGS = `${BUSY_TIMEOUT}; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4000000`;

/**
 * Opens a projection as it stands, also in a folder that cannot be written. Null when it is missing, damaged, of
 * another version, or was not built on `basis`.
 */
export function openProjection<Store extends Projection>(
  Class: ProjectionClass<Store>,
  path: string,
  basis?: string,
): Store | null {
  if (!existsSync(path)) return null;
  const connect = (location: string, readOnly: boolean) => {
    const database = new Database(location, readOnly);
    try {
      database.exec(SETTINGS);
      const version = database.get<{ user_version: number }>("PRAGMA user_version")?.user_version;
      if (version === Class.layout.version && (basis === undefined || readMeta(database, "basis") === basis))
        return new Class(database);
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

/** Makes an empty projection in place of whatever is there, under the caller's lock. With a null path it is in memory. */
export function createProjection<Store extends Projection>(
  Class: ProjectionClass<Store>,
  path: string | null,
  basis = "",
): Store {
  if (path !== null) {
    removeIndex(path);
    createPrivateFile(path);
  }
  const { version, tables } = Class.layout;
  const database = new Database(path ?? ":memory:");
  database.exec(`PRAGMA page_size = 8192; ${SETTINGS}; PRAGMA journal_mode = WAL`);
  database.exec(`BEGIN; ${BOOKKEEPING} ${tables} PRAGMA user_version = ${version}`);
  writeMeta(database, "basis", basis);
  database.exec("COMMIT");
  return new Class(database);
}
