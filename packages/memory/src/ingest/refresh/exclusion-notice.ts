import { join } from "node:path";
import { Exclusions } from "@backtrail/archive";
import { hash } from "@backtrail/schema";
import { readIfThere, writeAtomic } from "@backtrail/schema/files";
import type { Audience } from "../../core/core.js";
import { readNotes } from "../../core/notes.js";
import { counted, shellWord } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";

const MOST_NAMED = 10;

/** Says that the archive still has excluded sessions, once for each state of `exclude`. What a program was told, a person is told again. */
export function exclusionNotice(workspace: Workspace, audience: Audience): string[] {
  const { config, paths, isExcluded } = workspace.settings;
  const path = join(paths.state, "exclusions-told");
  const told = (whom: Audience) => `${hash(0, JSON.stringify(config.exclude))} ${whom}`;
  if (!isExcluded || [told(audience), told("person")].includes(String(readIfThere(path)))) return [];
  return workspace.read(({ snapshot }) => {
    if (!readNotes(snapshot)?.excluded?.length) return [];
    const sessions = new Exclusions(paths.archive, isExcluded).sessions();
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
    writeAtomic(path, told(audience), { writer: process.pid });
    return commands.length > 0
      ? [
          `config.json excludes ${counted(sessions.size, "session")} that the archive still has. No answer shows ${sessions.size === 1 ? "it" : "them"}. To delete for good: ${commands.join(" and ")}.`,
        ]
      : [];
  });
}
