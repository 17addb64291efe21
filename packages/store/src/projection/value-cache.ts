import { Projection } from "./projection.js";

/** The simplest projection: one JSON value for each source. */
export class ValueCache<Value> extends Projection {
  /** @internal */
  static readonly layout = {
    version: 1,
    tables: "CREATE TABLE cached (name TEXT PRIMARY KEY, json TEXT NOT NULL);",
  };

  /** Every value, by the name of its source. */
  all(): Map<string, Value> {
    const rows = this.database.all<{ name: string; json: string }>("SELECT name, json FROM cached");
    try {
      return new Map(rows.map(({ name, json }) => [name, JSON.parse(json)]));
    } catch (cause) {
      throw new Error("A cached value is corrupt.", { cause });
    }
  }

  /** Keeps the value that a source gave while it had this stamp. */
  save(name: string, stamp: string, value: Value): void {
    this.writing.run("INSERT OR REPLACE INTO cached VALUES (?, ?)", name, JSON.stringify(value));
    this.record(name, stamp);
  }

  /** Drops a source, and its name too, since nothing is derived from a cache. */
  remove(name: string): void {
    for (const table of ["cached", "sources"]) this.writing.run(`DELETE FROM ${table} WHERE name = ?`, name);
  }
}
