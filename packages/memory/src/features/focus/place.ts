import type { EventInput } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { projectFilter } from "../../core/options/filters.js";
import { directoryOf } from "../../core/options/places.js";
import type { View } from "../../core/workspace.js";
import { inSession } from "../../read/events/record.js";
import { projectAt } from "../../read/sessions/project.js";
import { callingSession, resolveTarget } from "../../read/sessions/resolve.js";
import type { PlaceOptions } from "./options.js";

/** A person's latest session in a project. */
export function latestOf({ settings, snapshot }: View, project: string): SessionRecord | undefined {
  return snapshot.sessions.list({ ...projectFilter(settings, { project }), automated: false, limit: 1 })[0];
}

/** The session that a note is about, and the fields that say so. */
export function noteSessionOf(
  view: View,
  options: PlaceOptions,
): { session: SessionRecord | undefined; fields: Partial<EventInput> } {
  const named = options.session;
  const caller = callingSession(view);
  // A session that has only just begun has no transcript yet.
  const isCaller = named === undefined || named === caller?.sessionId;
  const session = isCaller ? caller?.record : resolveTarget(view, named).session;
  const playbookId = options.playbookId ?? view.settings.env.BACKTRAIL_PLAYBOOK_ID;
  const latest = options.project === undefined ? undefined : latestOf(view, options.project);
  if (
    options.project !== undefined &&
    named === undefined &&
    !(latest && latest.projectId === session?.projectId)
  ) {
    const fields = {
      project: latest?.project ?? options.project,
      project_id: latest?.projectId,
      cwd: latest?.cwd,
    };
    return { session: undefined, fields: { ...fields, ...(playbookId && { playbook_id: playbookId }) } };
  }
  const elsewhere = () => {
    const { project, projectId } = projectAt(view, options.cwd);
    return {
      session_id: caller?.sessionId,
      project,
      project_id: projectId,
      cwd: directoryOf(view.settings, options.cwd ?? "."),
    };
  };
  return {
    session,
    fields: {
      ...(session ? inSession(session) : elsewhere()),
      ...(playbookId && { playbook_id: playbookId }),
    },
  };
}
