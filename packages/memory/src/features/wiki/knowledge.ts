// What the wiki is handed: decisions and rules, known failures and routine commands, each with its place.
import type { Episode } from "@backtrail/activity";
import { recurringFailures } from "@backtrail/activity/digests";
import { parseRef } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import type { Place, ProjectPractice, SourceRuling } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { withActivityOf } from "../../read/digests/open.js";
import { projectsOf } from "../../read/digests/projects.js";
import { routinesOf } from "../../read/digests/routines.js";
import type { RulingEvent } from "../../read/events/schemas.js";
import { dayOf } from "./sessions.js";

/** More than a page lists, since many are ordinary or were never mended. */
const MOST_FAILURES = 20;
const MOST_FILES = 3;
/** The sources whose summary is one sentence that somebody wrote as a decision or a proposal. */
const STATED = new Set(["reply", "choice", "wrapup"]);

function placeOf(settings: Settings, ref: string, time: number | null, eventLabel = "event"): Place {
  const parsed = parseRef(ref);
  const location = parsed?.type === "session" ? parsed.location : null;
  const label = location ? `${location.agentId ? "sub-agent, " : ""}turn ${location.turn}` : eventLabel;
  return { ref, date: dayOf(settings, time), label };
}

export function rulingOf(settings: Settings, event: RulingEvent): SourceRuling {
  const { event_id: id, type, summary, rationale, source, count, replaced_by, accepted_ref } = event;
  const time = Date.parse(event.timestamp ?? "") || 0;
  return {
    ...placeOf(settings, String(event.ref), time, source === "wrapup" ? "wrap-up" : type),
    ...{ id, type, summary, time, count, replacedBy: replaced_by, isStated: STATED.has(source) },
    ...(Array.isArray(event.related_ids) && { repeats: event.related_ids.map(String) }),
    ...(typeof rationale === "string" && { rationale }),
    ...(typeof accepted_ref === "string" && { accepted: placeOf(settings, accepted_ref, time) }),
  };
}

/** Any project's code fails its formatter, linter or compiler, or has conflicts, while it is being written. */
function isOrdinary({ command, error, commands }: Episode): boolean {
  const kind = command?.origins?.[command.errors?.indexOf(error) ?? 0]?.kind;
  const isOfCode = kind === "compile" && commands.length === 0;
  return kind === "format" || kind === "lint" || isOfCode || error.startsWith("CONFLICT");
}

/** The failures and commands of these sessions' projects. What only other sessions show is left out. */
export async function practicesOf(
  workspace: Workspace,
  sessions: readonly SessionRecord[],
): Promise<ProjectPractice[]> {
  if (sessions.length === 0) return [];
  const ids = new Set(sessions.map(({ sessionId }) => sessionId));
  const place = (step?: { ref: string; time: number | null } | null) => {
    const ref = step && parseRef(step.ref);
    const isCovered = step && ref?.type === "session" && ids.has(ref.sessionId);
    return isCovered ? placeOf(workspace.settings, step.ref, step.time) : undefined;
  };
  const remedyOf = ({ status, diagnosis, changes, commands }: Episode) => {
    const [said, done] = [place(diagnosis), place(commands.at(-1) ?? changes.at(-1))];
    if (status !== "fixed" || !done) return {};
    const files = [...new Set(changes.map(({ path }) => path))].slice(-MOST_FILES);
    return {
      diagnosis: said && diagnosis ? { ...said, text: diagnosis.text } : undefined,
      fix: { ...done, files, commands: commands.slice(-1).map(({ command }) => command) },
    };
  };
  const byProject = new Map(
    sessions.flatMap(({ project, projectId }) => (project ? [[project, projectId] as const] : [])),
  );
  const practices = await withActivityOf(workspace, {}, (activity) => {
    const projects = projectsOf(activity);
    return [...byProject].map(([project, id]): ProjectPractice => {
      const name = projects.exactly(id, project);
      const recurring = recurringFailures(activity.store, { projects: [id || project] }, MOST_FAILURES);
      return {
        project,
        failures: recurring.flatMap(({ episode, sessions }) => {
          const shown = place(episode.command);
          const { error, command } = episode;
          if (!shown || isOrdinary(episode)) return [];
          return { ...shown, error, command: command?.command, sessions, ...remedyOf(episode) };
        }),
        commands: (name ? routinesOf(activity.store, projects.rowsOf(name)) : []).flatMap((run) => {
          const ran = place(run);
          return ran ? { ...ran, kind: run.kind, command: run.command } : [];
        }),
      };
    });
  });
  return practices ?? [];
}
