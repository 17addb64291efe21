import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hash } from "@backtrail/schema";
import type { Hint } from "./hint.js";
import type { Intent } from "./intent.js";

/** What a call must do for a rule to bear on it. The patterns are regular expressions that ignore case. */
export interface Trigger {
  /** Matches the name of a file that it changes. */
  file?: string;
  /** With `file`: a name that the change must add to that file. */
  adds?: string;
  /** With `file`: a name that the change must take out of it. */
  removes?: string;
  /** Matches one of its program calls. */
  call?: string;
}

/** A rule or a decision, worded as a hint, with the calls that it bears on. It is plain JSON. */
export interface Guard {
  hint: Hint;
  triggers: Trigger[];
}

/** The rules and decisions that a call touches, in the order of `guards`. */
export function ruleHints({ files, calls }: Intent, guards: readonly Guard[]): Hint[] {
  // A file outside the project, such as a plan or a scratch file, is under none of its rules.
  const own = files.filter(({ name, path }) => name !== path);
  const changes = new Map<unknown, { added: string; removed: string }>();
  const changeOf = (file: Intent["files"][number]) => {
    if (!changes.has(file)) {
      const { added = [], removed = [] } = file.lines();
      changes.set(file, { added: added.join("\n"), removed: removed.join("\n") });
    }
    return changes.get(file) ?? { added: "", removed: "" };
  };
  const matches = (pattern: string, text: string) => new RegExp(pattern, "i").test(text);
  const fires = ({ file = "", adds, removes, call }: Trigger) =>
    call === undefined
      ? own.some((each) => {
          const { added, removed } = adds || removes ? changeOf(each) : { added: "", removed: "" };
          if (adds && (!added.includes(adds) || removed.includes(adds))) return false;
          if (removes && (!removed.includes(removes) || added.includes(removes))) return false;
          return matches(file, each.name);
        })
      : calls.some((each) => matches(call, each));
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
