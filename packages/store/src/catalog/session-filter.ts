import { NO_PROVIDER } from "@backtrail/schema";
import { directoryKey } from "@backtrail/schema/log";
import type { SqlValue } from "../sqlite/driver.js";
import { type FilePattern, sessionsTouching } from "./file-filter.js";

/** Conditions on whole sessions. Every one that is given must hold. */
export interface SessionFilter {
  /** Short names, in any case, or project ids. */
  projects?: readonly string[];
  /** None of these, named in the same way. */
  excludeProjects?: readonly string[];
  /** It read or changed one of these. */
  files?: readonly FilePattern[];
  /** One of its models has one of these in its name, in any case. */
  models?: readonly string[];
  /** The machines' ids, and the names that their events carry. Those of this machine carry the empty one. */
  machines?: { ids: readonly string[]; labels: readonly string[] };
  /** Only the automated sessions, or all else. */
  automated?: boolean;
  /** A directory, in any spelling. Its subfolders match too. */
  directory?: string;
  /** Clients' ids, or `none`. */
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

const LISTED = "IN (SELECT value FROM json_each(?))";

/** For a table or subquery with the columns `project`, `projectId`, `directory`, `provider` and `sessionId`. Events also have `json`. */
export function conditionFor(filter: SessionFilter, rows: "sessions" | "events" = "sessions"): Condition {
  const terms: string[] = [];
  const values: SqlValue[] = [];
  const add = (sql: string, ...added: SqlValue[]) => {
    terms.push(sql);
    values.push(...added);
  };
  const addProjects = (projects: readonly string[], outcome: "TRUE" | "NOT TRUE") => {
    const names = JSON.stringify(projects);
    const named = `project COLLATE NOCASE ${LISTED}`;
    // One repository may have another folder name on another machine.
    const sameRepository = `SELECT projectId FROM sessions WHERE ${named} AND projectId != ''`;
    add(
      `(${named} OR projectId ${LISTED} OR projectId IN (${sameRepository})) IS ${outcome}`,
      names,
      names,
      names,
    );
  };
  if (filter.projects) addProjects(filter.projects, "TRUE");
  if (filter.excludeProjects) addProjects(filter.excludeProjects, "NOT TRUE");
  if (filter.files) {
    const touching = sessionsTouching(filter.files);
    add(`sessionId IN (${touching.sql})`, ...touching.values);
  }
  if (filter.models) {
    add(
      `sessionId IN (SELECT sessionId FROM sessions WHERE id IN (SELECT session FROM turns, json_each(?) AS wanted
         WHERE NOT inherited AND instr(lower(model), lower(wanted.value))))`,
      JSON.stringify(filter.models),
    );
  }
  if (filter.machines) {
    const archived = `sessionId IN (SELECT sessionId FROM streams JOIN sessions ON sessions.id = session
      WHERE substr(file, 1, instr(file, '/') - 1) ${LISTED})`;
    if (rows === "sessions") add(archived, JSON.stringify(filter.machines.ids));
    else add(`coalesce(json ->> 'machine', '') ${LISTED}`, JSON.stringify(filter.machines.labels));
  }
  if (filter.automated !== undefined)
    add(
      "(coalesce(sessionId, '') IN (SELECT sessionId FROM sessions WHERE automated)) = ?",
      Number(filter.automated),
    );
  if (filter.directory !== undefined) {
    const directory = directoryKey(filter.directory);
    const base = directory.replace(/\/$/, "");
    // "0" follows "/", so this range is everything below the folder, with no pattern to escape.
    add("(directory = ? OR (directory >= ? AND directory < ?))", directory, `${base}/`, `${base}0`);
  }
  if (filter.providers)
    add(`coalesce(provider, '${NO_PROVIDER}') ${LISTED}`, JSON.stringify(filter.providers));
  if (filter.sessionId !== undefined) add("sessionId = ?", filter.sessionId);
  if (filter.sessionIds)
    add("sessionId IN (SELECT value FROM json_each(?))", JSON.stringify(filter.sessionIds));
  return { sql: terms.join(" AND ") || "1", values };
}
