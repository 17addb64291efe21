import type { Action } from "@backtrail/schema";
import { after, simpleCommands } from "../shell/script.js";

const TEMPORARY =
  /^(?:(?:\/private)?\/(?:var\/)?(?:tmp|folders)|\.?(?:tmp|temp|scratch)|\.git)\/|\/AppData\/Local\/Temp\//i;
/** Where clients keep an agent's plans and notes, such as `~/.claude/plans`. The project's own paths are relative. */
const CLIENTS_OWN =
  /^(?:[/~]|[A-Z]:).*\/\.[\w-]+\/(?:plans|projects|todos|specs|session-state|tmp|memories)\//i;

/**
 * The files that some actions changed, without scratch files: those in a temporary folder or among a client's notes,
 * and those that were written unread and then removed.
 *
 * @param nameOf - Makes a path within the project relative, so that a project in a temporary folder keeps its files.
 */
export function lastingChanges(actions: Iterable<Action>, nameOf: (path: string) => string): string[] {
  const [changed, existing] = [new Set<string>(), new Set<string>()];
  for (const action of actions) {
    if (action.type === "fileChange") changed.add(nameOf(action.path));
    else if (action.type === "fileRead" && !changed.has(nameOf(action.path)))
      existing.add(nameOf(action.path));
    else if (action.type === "commit") for (const path of changed) existing.add(path);
    else if (action.type === "command" && !action.exitCode) {
      for (const path of removedBy(action.command).map(nameOf)) if (!existing.has(path)) changed.delete(path);
    }
  }
  return [...changed].filter((path) => !isScratch(path));
}

/** Whether a file lies in a temporary folder or among a client's notes. */
export function isScratch(path: string): boolean {
  const slashed = path.replaceAll("\\", "/");
  return TEMPORARY.test(slashed) || CLIENTS_OWN.test(slashed);
}

function removedBy(command: string): string[] {
  return simpleCommands(command).flatMap(({ program, words, directory }) =>
    program === "rm" ? words.flatMap((word) => after(directory, word) ?? []) : [],
  );
}
