import { directoryKey } from "@backtrail/schema/log";
import type { SqlValue } from "../sqlite/driver.js";

/**
 * A file, or a folder with all that is below it. The path is normalised, and `*` in it stands for anything.
 * Case does not count, since history may come from a system where it did not.
 */
export interface FilePattern {
  /** A relative one may start at any folder of a session's work. */
  path: string;
  /** Makes the path start at the top of any checkout of this project. `root` is the main one. */
  project?: { projectId: string; root: string };
}

type Condition = { sql: string; values: SqlValue[] };

const ABSOLUTE = /^(?:\/|[A-Za-z]:\/|~)/;
/** Both end in a slash, so that one pattern fits a file and a folder. */
const TOUCHED = `(SELECT sessionId, projectId, lower(directory) || '/' AS base,
  lower(iif(path GLOB '[/~]*' OR path GLOB '?:/*', path, directory || '/' || path)) || '/' AS whole
  FROM files JOIN sessions ON sessions.id = session)`;
const IS_INSIDE = "instr(whole, base) = 1";

/** A query for the ids of the sessions that read or changed any of these. */
export function sessionsTouching(patterns: readonly FilePattern[]): Condition {
  const conditions = patterns.map(conditionOf);
  return {
    sql: `SELECT sessionId FROM ${TOUCHED} WHERE ${conditions.map(({ sql }) => `(${sql})`).join(" OR ") || 0}`,
    values: conditions.flatMap(({ values }) => values),
  };
}

function conditionOf({ path: typed, project }: FilePattern): Condition {
  const path = directoryKey(typed);
  const glob = `${path
    .replace(/[[?]/g, "[$&]")
    .replace(/\*+\/\*|\*{2,}\/?/g, "*")
    .replace(/\/$/, "")}/*`;
  if (project) {
    const root = directoryKey(project.root);
    const isCheckout = "(base GLOB '*worktrees/*' OR instr(base, lower(?) || '/') != 1)";
    return {
      sql: `projectId = ? AND (whole GLOB lower(?) OR ${IS_INSIDE} AND ${isCheckout} AND substr(whole, length(base) + 1) GLOB lower(?))`,
      values: [project.projectId, `${root}/${glob}`, root, glob],
    };
  }
  if (ABSOLUTE.test(path)) return { sql: "whole GLOB lower(?)", values: [glob] };
  // The folders above a session's own do not count, or `src` would name all that lies under ~/src.
  return {
    sql: `substr(whole, iif(${IS_INSIDE}, max(length(base) - ?, 1), 1)) GLOB lower(?)`,
    values: [path.length + 1, `*/${glob}`],
  };
}
