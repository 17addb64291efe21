import { join } from "node:path";
import { Exclusions } from "@backtrail/archive";
import { hash } from "@backtrail/schema";
import { readIfThere, writeAtomic } from "@backtrail/schema/files";
import type { Audience } from "../../core/core.js";
import { readNotes } from "../../core/notes.js";
import { counted, shellWord } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";

const MOST_NAMED = 10;

/** Says what exclusions do that the user may not expect. What a program was told, a person is told again. */
export function exclusionNotice(workspace: Workspace, audience: Audience): string[] {
  const { config, paths } = workspace.settings;
  const { excluded = [], unplaced = [] } = workspace.index()?.read(readNotes) ?? {};
  /** Gives a notice once for each state of what it is about. */
  const once = (file: string, state: unknown, notice: () => string[]) => {
    const path = join(paths.state, file);
    const told = (whom: Audience) => `${hash(0, JSON.stringify(state))} ${whom}`;
    if ([told(audience), told("person")].includes(String(readIfThere(path)))) return [];
    const lines = notice();
    writeAtomic(path, told(audience), { writer: process.pid });
    return lines;
  };
  return [
    ...(excluded.length > 0 ? once("exclusions-told", config.exclude, () => stillArchived(workspace)) : []),
    ...(unplaced.length > 0 ? once("unplaced-told", unplaced, () => [unplacedNotice(unplaced.length)]) : []),
  ];
}

function unplacedNotice(count: number): string {
  const them = count === 1 ? "it" : "them";
  return `Left out ${counted(count, "session")} of an unknown folder, since config.json may exclude ${them}. To archive and search ${them}, set "exclude.unknown" to false there.`;
}

function stillArchived(workspace: Workspace): string[] {
  const { paths, isExcluded } = workspace.settings;
  if (!isExcluded) return [];
  return workspace.read(({ snapshot }) => {
    const archived = [...new Exclusions(paths.archive, isExcluded).sessions()];
    const sessions = new Map(archived.flatMap(([id, origin]) => (origin ? [[id, origin] as const] : [])));
    const others = snapshot.sessions.list({ limit: Infinity });
    // `--project` would also take what is not excluded, where a project is excluded in part or shares its name.
    const flags = new Set(
      [...sessions].map(([sessionId, { project, projectId }]) => {
        const name = [project, projectId].find(
          (each) =>
            each &&
            !others.some(
              (other) => other.project.toLowerCase() === each.toLowerCase() || other.projectId === projectId,
            ),
        );
        return name ? `--project ${shellWord(name)}` : `--session ${shellWord(sessionId)}`;
      }),
    );
    const commands = ["--project", "--session"].flatMap((flag) => {
      const given = [...flags].filter((each) => each.startsWith(flag));
      const more = given.length > MOST_NAMED ? ` (and ${given.length - MOST_NAMED} more)` : "";
      return given.length > 0 ? `\`backtrail forget ${given.slice(0, MOST_NAMED).join(" ")}\`${more}` : [];
    });
    return commands.length > 0
      ? [
          `config.json excludes ${counted(sessions.size, "session")} that the archive still has. No answer shows ${sessions.size === 1 ? "it" : "them"}. To delete for good: ${commands.join(" and ")}.`,
        ]
      : [];
  });
}
