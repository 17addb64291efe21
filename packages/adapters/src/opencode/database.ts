// The same file holds accounts and credentials. No statement here names any table but those of sessions.

import { hash } from "@backtrail/schema";
import type { SqliteReader } from "../claude-mem/model.js";
import type { OpenDatabase } from "../contract.js";
import { countOf, isObject, jsonOf, stringOf, timeOf } from "../parsing/fields.js";
import { isRecent } from "../reading/whole.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { type SessionHead, type StoredMessage, sessionLines, streamOfSession } from "./records.js";

/** Measuring rows would read them all, and a size only serves to show progress. */
const TYPICAL_ROW_BYTES = 1500;

/** The session tables of one `opencode.db`. */
export class SessionTables {
  readonly #database: SqliteReader;
  readonly #tables: Set<unknown>;

  private constructor(database: SqliteReader) {
    this.#database = database;
    this.#tables = new Set(
      database.all("SELECT name FROM sqlite_master WHERE type = 'table'").map(({ name }) => name),
    );
    // 1.x already has this table, and does not use it.
    if (!this.#tables.has("session_v2")) this.#tables.delete("session_message");
    if (this.#tables.size > 0 && !this.#tables.has("session") && !this.#tables.has("session_v2"))
      throw new Error("it has no table of sessions, so it is from an unknown version of OpenCode");
  }

  /** Opens the database for as long as `reader` runs. */
  static read<Result>(
    path: string,
    open: OpenDatabase | undefined,
    reader: (tables: SessionTables) => Result,
  ): Result {
    if (!open) throw new Error(`${path} is a SQLite database. Pass openDatabase to read it.`);
    let database: SqliteReader | undefined;
    try {
      database = open(path);
      return reader(new SessionTables(database));
    } catch (cause) {
      throw new Error(`${path} cannot be read: ${cause instanceof Error ? cause.message : cause}.`, {
        cause,
      });
    } finally {
      database?.close();
    }
  }

  /** One for each session that has a message. */
  streams(): StreamIdentity[] {
    const heads = this.#heads("");
    const totals = new Map<unknown, { rows: number; updated: number }>();
    for (const table of ["message", "part", "session_message"]) {
      const columns = "session_id, count(*) AS count, max(time_updated) AS updated";
      for (const row of this.#select(columns, table, "GROUP BY session_id")) {
        const { rows = 0, updated = 0 } = totals.get(row.session_id) ?? {};
        totals.set(row.session_id, {
          rows: rows + countOf(row.count),
          updated: Math.max(updated, timeOf(row.updated) ?? 0),
        });
      }
    }
    return [...heads.values()].flatMap((head) => {
      const total = totals.get(head.id);
      if (!total) return [];
      const { rows, updated } = total;
      const revision = isRecent(updated) ? undefined : `${rows}.${updated}.${hash(0, JSON.stringify(head))}`;
      const assembled = { modifiedAt: updated, size: rows * TYPICAL_ROW_BYTES, revision };
      return { ...streamOfSession(head, (id) => heads.get(id)), format: "lines", assembled };
    });
  }

  hasMessages(id: string): boolean {
    const condition = `WHERE session_id = ${literal(id)} LIMIT 1`;
    return ["message", "session_message"].some((table) => this.#select("1", table, condition).length > 0);
  }

  lines(id: string, isChild: boolean): string[] {
    const head = this.#heads(`WHERE id = ${literal(id)}`).get(id);
    if (!head) return [];
    const rowsOf = (table: string, order: string) =>
      this.#select("*", table, `WHERE session_id = ${literal(id)} ORDER BY ${order}`);
    const older = new Map(rowsOf("message", "time_created, id").map((row) => [row.id, messageOf(row)]));
    for (const row of rowsOf("part", "id")) {
      const message = older.get(row.message_id);
      if (!message) continue;
      message.parts.push(dataOf(row));
      message.updated = Math.max(message.updated, timeOf(row.time_updated) ?? 0);
    }
    const newer = rowsOf("session_message", "seq").map(messageOf);
    for (const message of newer) older.delete(message.id);
    // The old tables are frozen, so what only they hold goes before the first new row that is later.
    const waiting = [...older.values()];
    const merged = newer.flatMap((message) => {
      const later = waiting.findIndex(({ created }) => created > message.created);
      return [...waiting.splice(0, later < 0 ? waiting.length : later), message];
    });
    return sessionLines(head, [...merged, ...waiting], isChild);
  }

  /** A 2.x row replaces the 1.x row of the same session. */
  #heads(condition: string): Map<string, SessionHead> {
    const rows = ["session", "session_v2"].flatMap((table) => this.#select("*", table, condition));
    return new Map(
      rows.map((row) => [
        String(row.id),
        {
          id: String(row.id),
          parentID: stringOf(row.parent_id),
          forkedFrom: stringOf(row.fork_session_id),
          directory: stringOf(row.directory),
          title: stringOf(row.title),
          slug: stringOf(row.slug),
          version: stringOf(row.version),
          created: timeOf(row.time_created),
        },
      ]),
    );
  }

  #select(columns: string, table: string, rest: string): TranscriptRecord[] {
    return this.#tables.has(table) ? this.#database.all(`SELECT ${columns} FROM ${table} ${rest}`) : [];
  }
}

function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function messageOf(row: TranscriptRecord): StoredMessage {
  return {
    id: String(row.id),
    type: stringOf(row.type),
    created: timeOf(row.time_created) ?? 0,
    updated: timeOf(row.time_updated) ?? 0,
    data: dataOf(row),
    parts: [],
  };
}

function dataOf({ data }: TranscriptRecord): TranscriptRecord | string {
  const text = data instanceof Uint8Array ? Buffer.from(data).toString() : String(data);
  const parsed = jsonOf(text);
  return isObject(parsed) ? parsed : text;
}
