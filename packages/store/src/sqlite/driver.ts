import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { BacktrailError } from "@backtrail/schema";

export type SqlValue = string | number | Uint8Array | null;

export interface Statement {
  all(...values: SqlValue[]): unknown[];
}

export interface Connection {
  readonly isTransaction: boolean;
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

type Driver = new (path: string, options: { readOnly: boolean }) => Connection;

interface AddOn {
  DatabaseSync: Driver;
}

const ADD_ON = "@photostructure/sqlite";

let chosen: Driver | undefined;

/** Node's own SQLite if it has one, else a prebuilt add-on with the same API. */
export function driver(): Driver {
  chosen ??= builtIn() ?? addOn();
  return chosen;
}

function builtIn(): Driver | null {
  // Node 22 has the module, but prints a warning in every process that loads it.
  if (Number.parseInt(process.versions.node, 10) < 24) return null;
  try {
    return (createRequire(import.meta.url)("node:sqlite") as AddOn).DatabaseSync;
  } catch {
    return null;
  }
}

function addOn(): Driver {
  try {
    return (prebuiltBinary() ?? (createRequire(import.meta.url)(ADD_ON) as AddOn)).DatabaseSync;
  } catch (cause) {
    throw new BacktrailError(
      "sqlite_unavailable",
      `No SQLite could be loaded on ${process.platform}-${process.arch}. Use Node 24 or later, or reinstall Backtrail.`,
      { cause },
    );
  }
}

/** The add-on's usual binary, loaded without its JavaScript, which would add a tenth to a search. */
function prebuiltBinary(): AddOn | null {
  const file = `prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.glibc.node`;
  const folders = createRequire(import.meta.url).resolve.paths(ADD_ON) ?? [];
  const path = folders.map((folder) => join(folder, ADD_ON, file)).find((each) => existsSync(each));
  // A glibc binary can load under musl and fail later.
  if (!path || existsSync("/etc/alpine-release")) return null;
  try {
    const loaded = { exports: {} as AddOn };
    process.dlopen(loaded, path);
    return loaded.exports;
  } catch {
    return null;
  }
}
