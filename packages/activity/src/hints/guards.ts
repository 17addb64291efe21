import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hash } from "@backtrail/schema";
import type { Hint } from "./hint.js";
import type { Intent } from "./intent.js";

const PROSE = /\.(?:mdx?|txt|rst|jsonl)$/i;

/**
 * What a call must do for a rule to bear on it: change a `file` or make a program `call` that matches a regular
 * expression, in any case, or make an edit that `adds` a name to the code.
 */
export type Trigger = { file: string } | { call: string } | { adds: string };

/** A rule or a decision, worded as a hint, with the calls that it bears on. It is plain JSON. */
export interface Guard {
  hint: Hint;
  triggers: Trigger[];
}

/** The rules and decisions that a call touches, in the order of `guards`. */
export function ruleHints({ files, calls }: Intent, guards: readonly Guard[]): Hint[] {
  // A file outside the project, such as a plan or a scratch file, is under none of its rules.
  const own = files.filter(({ name, path }) => name !== path);
  const matches = (pattern: string, text: string) => new RegExp(pattern, "i").test(text);
  let changes: { added: string; removed: string }[] | undefined;
  const bringsIn = (name: string) => {
    // Prose may speak of a name that the code no longer has.
    changes ??= own
      .filter((file) => !PROSE.test(file.name))
      .map((file) => file.lines())
      .map(({ added = [], removed = [] }) => ({ added: added.join("\n"), removed: removed.join("\n") }));
    return changes.some(({ added, removed }) => added.includes(name) && !removed.includes(name));
  };
  const fires = (trigger: Trigger) =>
    "call" in trigger
      ? calls.some((call) => matches(trigger.call, call))
      : "file" in trigger
        ? own.some(({ name }) => matches(trigger.file, name))
        : bringsIn(trigger.adds);
  return guards.filter(({ triggers }) => triggers.some(fires)).map(({ hint }) => hint);
}

/** Where a project's guards are kept, so that a hook needs no database. */
export function guardsFile(indexFolder: string, projectId: string): string {
  return join(indexFolder, "guards", `${hash(0, projectId).toString(36)}.json`);
}

/** A project's guards as of the last refresh. None when the file is missing or damaged, since a refresh writes it anew. */
export function readGuards(indexFolder: string, projectId: string): Guard[] {
  try {
    return JSON.parse(readFileSync(guardsFile(indexFolder, projectId), "utf8"));
  } catch {
    return [];
  }
}
