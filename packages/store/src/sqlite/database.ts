import { type Connection, driver, type SqlValue, type Statement } from "./driver.js";

/** Long enough to sit out another process's recovery or last checkpoint. */
export const BUSY_TIMEOUT = "PRAGMA busy_timeout = 5000";

/** A connection that prepares each statement once. Row types are the caller's word. */
export class Database {
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string, readOnly = false) {
    this.#connection = new (driver())(path, { readOnly });
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.all(sql, ...values);
  }

  /** Inserts one row, and returns its id. */
  insert(sql: string, ...values: SqlValue[]): number {
    this.all(sql, ...values);
    return this.get<{ id: number }>("SELECT last_insert_rowid() AS id")?.id ?? 0;
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    // `all` leaves the statement reset, where the add-on's `get` would hold its read lock.
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.statement(sql).all(...values.map(withoutNul)) as Row[];
  }

  /** The one column, named `value`, of many rows. Several times faster than fetching them as objects. */
  column<Value extends string | number>(sql: string, ...values: SqlValue[]): Value[] {
    const row = this.get<{ list: string }>(`SELECT json_group_array(value) AS list FROM (${sql})`, ...values);
    return JSON.parse(row?.list ?? "[]");
  }

  /** For loops too hot for `run`. Text must hold no NUL. */
  statement(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  close(): void {
    this.#statements.clear();
    // The add-on closes only once its statements are collected, and would hold a transaction's locks until then.
    if (this.#connection.isTransaction) this.#connection.exec("ROLLBACK");
    this.#connection.close();
  }
}

/** Both drivers cut text at a NUL. */
function withoutNul(value: SqlValue): SqlValue {
  return typeof value === "string" && value.includes("\0") ? value.replaceAll("\0", "\ufffd") : value;
}

const FAILURES: Readonly<Record<number, "busy" | "readOnly" | "corrupt" | "full">> = {
  3: "readOnly",
  5: "busy",
  6: "busy",
  8: "readOnly",
  // An I/O error is what SQLite reports when it has no room for the index of its write-ahead log.
  10: "full",
  11: "corrupt",
  13: "full",
  14: "readOnly",
  26: "corrupt",
};
const SYSTEM_FAILURES: Readonly<Record<string, "readOnly" | "corrupt" | "full">> = {
  EACCES: "readOnly",
  EPERM: "readOnly",
  EROFS: "readOnly",
  ENOSPC: "full",
  EDQUOT: "full",
  EFBIG: "full",
  index_damaged: "corrupt",
};

/** Whether a database may still be read, though it failed to open for writing. */
export function isUnwritable(error: unknown): boolean {
  const failure = failureOf(error);
  return failure === "readOnly" || failure === "full";
}

/** Sorts an error from SQLite or the file system by what can be done about it. Null for any other. */
export function failureOf(error: unknown): "busy" | "readOnly" | "corrupt" | "full" | null {
  if (typeof error !== "object" || error === null) return null;
  const { errcode, code, message } = error as { errcode?: number; code?: string; message?: string };
  if (errcode !== undefined) return FAILURES[errcode & 0xff] ?? null;
  // The add-on gives no code for a failed step.
  if (/malformed|not a database|corrupt/.test(message ?? "") && !code?.startsWith("invalid"))
    return "corrupt";
  // No number that JavaScript wrote is this large, so its bytes were overwritten.
  if (message?.includes("too large to be represented")) return "corrupt";
  if (/disk is full|disk I\/O error/.test(message ?? "")) return "full";
  if (/readonly database|unable to open database file/.test(message ?? "")) return "readOnly";
  if (message?.includes("database is locked")) return "busy";
  return SYSTEM_FAILURES[code ?? ""] ?? null;
}
