import type { Database } from "../sqlite/database.js";
import type { SqlValue } from "../sqlite/driver.js";

export function readMeta<Value extends SqlValue>(database: Database, key: string): Value | undefined {
  return database.get<{ value: Value }>("SELECT value FROM meta WHERE key = ?", key)?.value;
}

export function writeMeta(database: Database, key: string, value: SqlValue): void {
  database.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value);
}

/** A blob as doubles. It is copied, since a driver's buffer need not be aligned. */
export function toDoubles(blob: Uint8Array | null | undefined): Float64Array {
  return blob ? new Float64Array(new Uint8Array(blob).buffer) : new Float64Array();
}

export function toBlob(doubles: Float64Array): Uint8Array {
  return new Uint8Array(doubles.buffer, doubles.byteOffset, doubles.byteLength);
}
