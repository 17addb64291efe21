import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeFile } from "@backtrail/schema/files";
import { normalizeDirectory } from "@backtrail/schema/log";
import type { Core } from "../../core/core.js";
import { directoryOf } from "../../core/options/places.js";
import type { Settings } from "../../core/settings.js";
import { localDay } from "../../core/text/format.js";
import { quoted } from "../../core/text/passage.js";
import { projectAt } from "../../read/sessions/project.js";
import { callingSession, findTarget } from "../../read/sessions/resolve.js";
import { focusOf, habitsOf } from "./focus.js";
import { instructionLines } from "./instructions.js";
import type { SessionStartOptions } from "./options.js";
import { latestOf } from "./place.js";
import { recentLines } from "./recent.js";
import type { SessionStart } from "./schemas.js";
import { standingLines } from "./standing.js";
import { focusLines, hasFocus } from "./text.js";

/** Clients cut a hook's output at about 10,000 characters. */
const MOST_CHARACTERS = 6000;

export async function sessionStart(core: Core, options: SessionStartOptions): Promise<SessionStart> {
  const { settings } = core.workspace;
  const silent = (reason: string) => ({ text: "", parts: [], reason });
  const wanted =
    options.source === "compact"
      ? (["instructions", "rules"] as const)
      : (["focus", "rules", "recent"] as const);
  const enabled = wanted.filter((part) => options.all || settings.config.sessionStart[part]);
  if (enabled.length === 0)
    return silent(
      `config.json does not enable ${wanted.map((part) => `sessionStart.${part}`).join(" or ")}.`,
    );
  const { project: name } = options;
  const cwd =
    name === undefined
      ? (options.cwd ?? ".")
      : (await core.readable()).read((view) => latestOf(view, name)?.cwd);
  if (!cwd) return silent(`There is no history for ${name}.`);
  const directory = directoryOf(settings, cwd);
  if (directory === normalizeDirectory(settings.home)) return silent("The home directory is no project.");

  const workspace = await core.readable();
  const { project, projectId, projectIds } = workspace.read((view) => projectAt(view, directory));
  const habits = enabled.includes("focus") ? await habitsOf(core, projectId) : { related: [], maneuvers: [] };
  const sections = workspace.read((view) => {
    const named = options.session ?? callingSession(view)?.sessionId;
    const session = named === undefined ? undefined : findTarget(view, named)?.session;
    const filter = { projects: projectIds };
    const linesOf = {
      instructions() {
        const own =
          named === undefined
            ? view.snapshot.sessions.list({ exactDirectory: directory, automated: false, limit: 1 })[0]
            : session;
        return own ? instructionLines(view, own, MOST_CHARACTERS - 200) : [];
      },
      recent: () => recentLines(view, project, filter, session?.sessionId ?? named),
      focus() {
        const facts = { ...focusOf(view, project, filter, session?.sessionId ?? named), ...habits };
        return hasFocus(facts) && (!options.deliver || claimToday(settings, projectId))
          ? focusLines(facts)
          : [];
      },
    };
    const told: { part: string; lines: string[] }[] = [];
    for (const part of enabled) {
      // The focus and the instructions have some of the rules already.
      const earlier = told.flatMap((section) => section.lines).join("\n");
      const lines = part === "rules" ? standingLines(view, filter, earlier) : linesOf[part]();
      if (lines.length > 0) told.push({ part, lines });
    }
    return told;
  });
  if (sections.length === 0) return silent("History has nothing to tell here.");
  const lines = sections.flatMap((section) => section.lines);
  while (quoted(lines).length > MOST_CHARACTERS) lines.pop();
  return { text: quoted(lines), parts: sections.map(({ part }) => part), reason: null };
}

/** False when the project's focus has been given today. An empty file says so, which only one process can create. */
function claimToday({ paths }: Settings, projectId: string): boolean {
  const folder = join(paths.state, "focus");
  const today = localDay(new Date().toISOString());
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) if (!name.startsWith(today)) removeFile(join(folder, name));
    const name = `${today}-${createHash("sha256").update(projectId).digest("hex").slice(0, 16)}`;
    writeFileSync(join(folder, name), "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "EEXIST";
  }
}
