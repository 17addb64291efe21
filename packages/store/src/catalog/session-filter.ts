import { directoryKey } from "@backtrail/schema/log";
import type { SqlValue } from "../sqlite/driver.js";

/** Conditions on whole sessions. Every one that is given must hold. */
export interface SessionFilter {
  /** Short names, in any case, or project ids. */
  projects?: readonly string[];
  /** A directory, in any spelling. Its subfolders match too. */
  directory?: string;
  providers?: readonly string[];
  sessionId?: string;
  /** One of these. */
  sessionIds?: readonly string[];
}

/** A condition for a WHERE clause. */
export interface Condition {
  sql: string;
  values: SqlValue[];
}

/** For a table or subquery with the columns `project`, `projectId`, `directory`, `provider` and `sessionId`. */
export function conditionFor(filter: SessionFilter): Condition {
  const terms: string[] = [];
  const values: SqlValue[] = [];
  const add = (sql: string, ...added: SqlValue[]) => {
    terms.push(sql);
    values.push(...added);
  };
  if (filter.projects) {
    const names = JSON.stringify(filter.projects);
    const listed = "IN (SELECT value FROM json_each(?))";
    const named = `project COLLATE NOCASE ${listed}`;
    // One repository may have another folder name on another machine.
    const sameRepository = `SELECT projectId FROM sessions WHERE ${named} AND projectId != ''`;
    add(`(${named} OR projectId ${listed} OR projectId IN (${sameRepository}))`, names, names, names);
  }
  if (filter.directory !== undefined) {
    const directory = directoryKey(filter.directory);
    const base = directory.replace(/\/$/, "");
    // "0" follows "/", so this range is everything below the folder, with no pattern to escape.
    add("(directory = ? OR (directory >= ? AND directory < ?))", directory, `${base}/`, `${base}0`);
  }
  if (filter.providers) add("provider IN (SELECT value FROM json_each(?))", JSON.stringify(filter.providers));
  if (filter.sessionId !== undefined) add("sessionId = ?", filter.sessionId);
  if (filter.sessionIds)
    add("sessionId IN (SELECT value FROM json_each(?))", JSON.stringify(filter.sessionIds));
  return { sql: terms.join(" AND ") || "1", values };
}
