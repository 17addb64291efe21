import { createRequire } from "node:module";
import { BacktrailError } from "@backtrail/schema";

export type SqlValue = string | number | Uint8Array | null;

export interface Statement {
  run(...values: SqlValue[]): { lastInsertRowid: number | bigint };
  get(...values: SqlValue[]): unknown;
  all(...values: SqlValue[]): unknown[];
  /** Only the add-on has this, and it keeps the file open until every statement is finalized. */
  finalize?(): void;
}

export interface Connection {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

export type Driver = new (path: string, options: { readOnly: boolean }) => Connection;

let chosen: Driver | undefined;

/** Node's own SQLite if it has the FTS5 features that we use, else a prebuilt add-on with the same API. */
export function driver(): Driver {
  chosen ??= builtIn() ?? addOn();
  return chosen;
}

function builtIn(): Driver | null {
  // Node 22 has the module, but prints a warning in every process that loads it.
  if (Number.parseInt(process.versions.node, 10) < 24) return null;
  try {
    const { DatabaseSync } = createRequire(import.meta.url)("node:sqlite") as { DatabaseSync: Driver };
    const probe = new DatabaseSync(":memory:", { readOnly: false });
    probe.exec("CREATE VIRTUAL TABLE probe USING fts5(text, content='', contentless_delete=1)");
    probe.close();
    return DatabaseSync;
  } catch {
    return null;
  }
}

function addOn(): Driver {
  try {
    return (createRequire(import.meta.url)("@photostructure/sqlite") as { DatabaseSync: Driver })
      .DatabaseSync;
  } catch (cause) {
    throw new BacktrailError(
      "sqlite_unavailable",
      `No SQLite with FTS5 could be loaded on ${process.platform}-${process.arch}. Use Node 24 or later, or reinstall Backtrail.`,
      { cause },
    );
  }
}
