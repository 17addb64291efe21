import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { BUSY_TIMEOUT, Database } from "./database.js";

/** Opens another program's database so that nothing can be written to it, and no journal is made beside it. */
export function openForeignDatabase(path: string): {
  all(sql: string): Record<string, unknown>[];
  close(): void;
} {
  // Without a write-ahead log nobody is writing, and even a reader would create one.
  const database = new Database(
    existsSync(`${path}-wal`) ? path : `${pathToFileURL(path).href}?immutable=1`,
    true,
  );
  database.exec(BUSY_TIMEOUT);
  return { all: (sql) => database.all(sql), close: () => database.close() };
}
