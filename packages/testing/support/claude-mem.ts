import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { Database } from "../../store/src/sqlite/database.js";

const START = Date.UTC(2026, 2, 1);

/** Writes tables that have just the columns of their rows. Arrays and objects are stored as JSON. */
export function writeTables(path: string, tables: Record<string, object[]>) {
  mkdirSync(dirname(path), { recursive: true });
  const database = new Database(path);
  database.exec("PRAGMA journal_mode = WAL");
  for (const [table, rows] of Object.entries(tables)) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    database.exec(`CREATE TABLE IF NOT EXISTS ${table} (${columns})`);
    for (const row of rows) {
      const values = columns.map((name) =>
        row[name] instanceof Object ? JSON.stringify(row[name]) : (row[name] ?? null),
      );
      database.run(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")})`, ...values);
    }
  }
  return database;
}

export const row = (id: number, fields = {}) => ({
  id,
  memory_session_id: "m1",
  project: "shop",
  created_at_epoch: START + id * 1000,
  ...fields,
});

export const CURRENT = {
  sdk_sessions: [
    {
      id: 1,
      content_session_id: "content-1",
      memory_session_id: "m1",
      project: "shop",
      status: "completed",
      custom_title: "Login",
      platform_source: "codex",
    },
  ],
  observations: [
    row(1, {
      type: "discovery",
      title: "Token refresh races on login",
      concepts: ["gotcha: two tabs", "auth"],
      files_read: "/work/shop/auth.ts",
      metadata: "{oops",
    }),
    row(2, {
      type: "bugfix",
      title: "Lock the refresh",
      narrative: "Added a mutex because token refresh ran twice.",
      facts: ["Seen on a quokka tablet"],
      project: "shop/worktree",
      files_modified: '["/work/shop/lock.ts", "/work/sh',
      metadata: { playbook_id: "hotfix" },
    }),
    row(3, { type: "change", created_at_epoch: "never" }),
  ],
  session_summaries: [row(1, { request: "Mend the login", next_steps: "Ask the wombat team" })],
  user_prompts: [
    {
      id: 1,
      content_session_id: "content-1",
      prompt_text: "The numbat cannot log in",
      created_at_epoch: START,
    },
  ],
};
