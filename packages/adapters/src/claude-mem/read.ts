import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { expandHome } from "@backtrail/schema/log";
import type { ClaudeMemData, ClaudeMemRecord, ClaudeMemSession, SqliteReader } from "./model.js";
import { columnText, parsed, rowTime, storedList } from "./values.js";

type Row = Record<string, unknown>;

const FILE_NAME = "claude-mem.db";
/** Rows take several times the memory of what is kept of them. */
const ROWS_AT_ONCE = 1000;
const SUMMARY_SECTIONS = ["request", "investigated", "learned", "completed", "next_steps", "notes"];
/** Both session ids were renamed once, so each is asked for by both names. */
const PLACE = [
  "id",
  "project",
  "merged_into_project",
  "created_at",
  "created_at_epoch",
  "memory_session_id",
  "sdk_session_id",
  "content_session_id",
  "claude_session_id",
];
const COLUMNS = {
  sdk_sessions: ["user_prompt", "custom_title", "status", "platform_source"],
  observations: [
    "type",
    "title",
    "subtitle",
    "narrative",
    "text",
    "facts",
    "concepts",
    "files_read",
    "files_modified",
    "metadata",
  ],
  session_summaries: SUMMARY_SECTIONS,
  user_prompts: ["prompt_text", "session_db_id"],
};

/**
 * Where claude-mem's database is: by `CLAUDE_MEM_DATA_DIR` in `env` or in its settings, else in `~/.claude-mem`.
 *
 * @param given - A database or its folder, which wins over those.
 */
export function claudeMemPath(
  env: Readonly<Record<string, string | undefined>>,
  home: string,
  given?: string,
): string {
  const usual = join(home, ".claude-mem");
  const named = given ?? (env.CLAUDE_MEM_DATA_DIR || folderInSettings(join(usual, "settings.json")) || usual);
  const path = resolve(expandHome(named, { HOME: home }));
  const isFile = given !== undefined && !(existsSync(path) && statSync(path).isDirectory());
  return isFile ? path : join(path, FILE_NAME);
}

function folderInSettings(file: string): string {
  if (!existsSync(file)) return "";
  const settings = parsed(readFileSync(file, "utf8").trim()) as
    | (Row & { env?: Row | null })
    | null
    | undefined;
  if (settings === undefined) {
    const remedy = "Correct it, or give the database's path.";
    throw new BacktrailError("unreadable_source", `${file} is not valid JSON. ${remedy}`);
  }
  return columnText(settings?.CLAUDE_MEM_DATA_DIR) || columnText(settings?.env?.CLAUDE_MEM_DATA_DIR);
}

/**
 * Reads a claude-mem database of any version, by the columns that it has.
 *
 * @param open - Opens a SQLite file. It should do so read-only.
 * @throws `BacktrailError`: `not_found`, or `unreadable_source` for any other kind of file.
 */
export function readClaudeMem(path: string, open: (path: string) => SqliteReader): ClaudeMemData {
  if (!existsSync(path)) {
    const remedy = "Give its path, or set CLAUDE_MEM_DATA_DIR to its folder.";
    throw new BacktrailError("not_found", `There is no claude-mem database at ${path}. ${remedy}`);
  }
  let database: SqliteReader | undefined;
  try {
    if (!statSync(path).isFile()) throw new Error("it is not a file");
    database = open(path);
    // One transaction, since claude-mem may be writing.
    database.all("BEGIN");
    return dataOf(database);
  } catch (cause) {
    if (cause instanceof BacktrailError) throw cause;
    const reason = cause instanceof Error ? cause.message : String(cause);
    const message = `${path} cannot be read as a claude-mem database: ${reason}. Check the path, or use a copy that is whole.`;
    throw new BacktrailError("unreadable_source", message, { cause });
  } finally {
    database?.close();
  }
}

/** Null when there is no such table. */
function rowsOf(database: SqliteReader, table: keyof typeof COLUMNS): Iterable<Row> | null {
  const described = database.all(`PRAGMA table_info(${table})`);
  const present = new Set(described.map(({ name }) => name));
  if (!present.has("id") || !(present.has("project") || present.has("prompt_text"))) return null;
  // As text, since a driver refuses integers that a double cannot hold.
  const columns = [...PLACE, ...COLUMNS[table]]
    .filter((name) => present.has(name))
    .map((name) => `CAST(${name} AS TEXT) AS ${name}`);
  const select = (condition: string, limit: number) =>
    database.all(
      `SELECT ${columns.join(", ")} FROM ${table} WHERE ${condition} ORDER BY ${table}.id LIMIT ${limit}`,
    );
  const [key, ...otherKeys] = described.filter(({ pk }) => pk);
  const isRowId = key?.name === "id" && /^integer$/i.test(columnText(key.type)) && otherKeys.length === 0;
  if (!isRowId) return select("1", -1);
  return (function* () {
    for (let rows = select("1", ROWS_AT_ONCE); rows.length > 0; ) {
      yield* rows;
      rows = select(`${table}.id > ${BigInt(columnText(rows.at(-1)?.id))}`, ROWS_AT_ONCE);
    }
  })();
}

const memoryIdOf = (row: Row) => columnText(row.memory_session_id ?? row.sdk_session_id);
const contentIdOf = (row: Row) => columnText(row.content_session_id ?? row.claude_session_id);
const projectOf = (row: Row) =>
  (columnText(row.merged_into_project) || columnText(row.project)).replace(/^([^/]+)\/[^/]+$/, "$1");

function dataOf(database: SqliteReader): ClaudeMemData {
  const observed = rowsOf(database, "observations");
  if (!observed) throw new Error("it has no table of observations");
  const byKey = new Map<string, ClaudeMemSession>();
  const sessions = Array.from(rowsOf(database, "sdk_sessions") ?? [], (row) => {
    const session = {
      sessionId: contentIdOf(row) || memoryIdOf(row),
      project: projectOf(row),
      provider: columnText(row.platform_source) || "claude",
      title: columnText(row.custom_title) || columnText(row.user_prompt),
      status: columnText(row.status),
    };
    for (const key of keysOf({ ...row, session_db_id: row.id })) byKey.set(key, session);
    return session;
  });

  const faults = { unreadableRows: 0, brokenMetadata: 0 };
  function records<Fields extends object>(
    rows: Iterable<Row> | null,
    fieldsOf: (row: Row) => Fields,
  ): (ClaudeMemRecord & Fields)[] {
    const seen = new Set<number>();
    const found: (ClaudeMemRecord & Fields)[] = [];
    for (const row of rows ?? []) {
      const [id, time] = [Number(row.id ?? Number.NaN), rowTime(row.created_at_epoch, row.created_at)];
      if (time === undefined || !Number.isSafeInteger(id) || seen.has(id)) {
        faults.unreadableRows++;
        continue;
      }
      seen.add(id);
      const session = keysOf(row)
        .map((key) => byKey.get(key))
        .find(Boolean);
      const sessionId = session?.sessionId ?? (contentIdOf(row) || memoryIdOf(row));
      const project = projectOf(row) || (session?.project ?? "");
      found.push(
        Object.assign(fieldsOf(row), { id, time, project, sessionId, provider: session?.provider ?? "" }),
      );
    }
    return found;
  }
  const observations = records(observed, (row) => {
    const metadata = parsed(columnText(row.metadata) || "null");
    if (typeof metadata !== "object" || Array.isArray(metadata)) faults.brokenMetadata++;
    const prose = [row.subtitle, row.narrative, row.text].map(columnText);
    return {
      type: columnText(row.type) || "change",
      title: columnText(row.title),
      narrative: [...new Set([...prose, ...storedList(row.facts)])].filter(Boolean).join("\n"),
      // Some versions wrote an explanation after the tag.
      concepts: [...new Set(storedList(row.concepts).map((tag) => tag.replace(/:.*/s, "").trim()))].filter(
        Boolean,
      ),
      filesRead: storedList(row.files_read),
      filesModified: storedList(row.files_modified),
      playbookId: columnText((metadata as Row | null | undefined)?.playbook_id),
    };
  });
  const summaries = records(rowsOf(database, "session_summaries"), (row) => ({
    text: SUMMARY_SECTIONS.filter((name) => columnText(row[name]))
      .map(
        (name) =>
          `${name.charAt(0).toUpperCase()}${name.slice(1).replace("_", " ")}: ${columnText(row[name])}`,
      )
      .join("\n"),
  }));
  const prompts = records(rowsOf(database, "user_prompts"), (row) => ({ text: columnText(row.prompt_text) }));
  return { sessions, observations, summaries, prompts, ...faults };
}

/** The ways in which a row names its session, the surest first. */
function keysOf(row: Row): string[] {
  const [own, memory, content] = [columnText(row.session_db_id), memoryIdOf(row), contentIdOf(row)];
  return [own && `row ${own}`, memory && `memory ${memory}`, content && `content ${content}`].filter(Boolean);
}
