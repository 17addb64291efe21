import { RECALL_START } from "@backtrail/schema";
import { usageError } from "@backtrail/schema/options";
import type { SessionFilter } from "@backtrail/store";
import type { Core } from "../../core/core.js";
import { checkFilters } from "../../core/options/filters.js";
import { quoted } from "../../core/text/passage.js";
import type { View } from "../../core/workspace.js";
import { briefOf } from "../../read/digests/project-brief.js";
import { inForce } from "../../read/events/knowledge.js";
import { readEvent } from "../../read/events/read-event.js";
import type { TimelineEvent } from "../../read/events/schemas.js";
import { projectAt } from "../../read/sessions/project.js";
import { callingSession } from "../../read/sessions/resolve.js";
import { openIn } from "./investigations.js";
import { distinct, firstText, itemOf, researchIn } from "./items.js";
import type { FocusOptions } from "./options.js";
import type { Focus, FocusItem, Standup } from "./schemas.js";
import { standup } from "./standup.js";
import { lastWorkIn, stopOf } from "./stop.js";
import { focusLines } from "./text.js";

const MOST_ITEMS = 5;
/** Threads that were left open this long before the latest wrap-up have been dropped or done. */
const THREAD_LIFE_MS = 14 * 86_400_000;

export async function focus(
  core: Core,
  project: string | undefined,
  options: FocusOptions,
): Promise<Focus | Standup> {
  if (options.all) return (await core.readable()).read((view) => standup(view, project, options));
  if (options.since !== undefined)
    throw usageError((named) => `${named("since")} is the period of a stand-up. Give ${named("all")} too.`);
  const { facts, id } = (await core.readable()).read((view) => {
    const here = project ? undefined : projectAt(view, options.cwd);
    const { projects, before } = checkFilters(view.settings, {
      project: here?.projectIds ?? project,
      before: options.before,
    });
    const name = here?.project ?? project ?? "";
    const caller = callingSession(view)?.sessionId;
    return { facts: focusOf(view, name, { projects, before }, caller), id: here?.projectId ?? name };
  });
  const whole = { ...facts, ...(await habitsOf(core, id)) };
  return { marker: RECALL_START, ...whole, text: quoted(focusLines(whole)) };
}

/** A project's habits, or none where they would take long to work out. */
export async function habitsOf(core: Core, project: string): Promise<Pick<Focus, "related" | "maneuvers">> {
  const brief = await briefOf(core, project);
  return {
    related: brief?.related.slice(0, MOST_ITEMS).map((each) => each.project) ?? [],
    maneuvers: brief?.signals ?? [],
  };
}

/** @param caller - The session that asks, which knows where it stands. */
export function focusOf(
  view: View,
  project: string,
  filter: SessionFilter & { before?: number },
  caller: string | undefined,
): Omit<Focus, "marker" | "text" | "related" | "maneuvers"> {
  const newest = (types: string[], limit: number) =>
    view.snapshot.timeline.newest({ ...filter, types }, limit).map((entry) => readEvent(view, entry));
  const sessions = view.snapshot.sessions
    .list({ ...filter, automated: false, limit: 20 })
    .filter(({ sessionId }) => sessionId !== caller);
  // A restored or copied file has a new time, so the last message decides.
  const before = filter.before ?? Infinity;
  const [latest] = sessions
    .map((session) => ({ session, at: lastWorkIn(view, session, before) }))
    .sort((a, b) => b.at - a.at);
  const wrapups = newest(["milestone_session_wrapup"], 10);
  return {
    project,
    stopped: latest ? stopOf(view, latest.session, before) : null,
    automatedSessions: view.snapshot.sessions.count({ ...filter, automated: true }),
    rules: inForce(view, "rule", filter, MOST_ITEMS).map((event) => itemOf(event)),
    decisions: inForce(view, "decision", filter, MOST_ITEMS).map((event) => itemOf(event)),
    wrapup: wrapups[0] ? itemOf(wrapups[0], firstText(wrapups[0].description, wrapups[0].summary)) : null,
    commits: newest(["git_commit"], MOST_ITEMS).map((event) => itemOf(event)),
    research: latestResearch(view, filter),
    openThreads: threadsOf(wrapups),
    openInvestigations: openIn(view, filter).slice(0, MOST_ITEMS),
  };
}

/** Each event costs a read of the archive, so it stops when it has enough that differ. */
function latestResearch(view: View, filter: SessionFilter): FocusItem[] {
  const events: TimelineEvent[] = [];
  for (const entry of view.snapshot.timeline.newest({ ...filter, types: ["research"] }, MOST_ITEMS * 6)) {
    events.push(readEvent(view, entry));
    if (researchIn(events).length === MOST_ITEMS) break;
  }
  return researchIn(events);
}

/** A session's later wrap-up replaces its earlier one. */
function threadsOf(wrapups: readonly TimelineEvent[]): FocusItem[] {
  const timeOf = (event: TimelineEvent | undefined) => Date.parse(event?.timestamp ?? "") || 0;
  const current = wrapups.filter(
    (event, at) =>
      timeOf(wrapups[0]) - timeOf(event) < THREAD_LIFE_MS &&
      !wrapups.slice(0, at).some(({ session_id }) => session_id === event.session_id),
  );
  const threads = current.flatMap((event) =>
    [event.unresolved]
      .flat()
      .flatMap((thread) => (firstText(thread) ? itemOf(event, firstText(thread)) : [])),
  );
  return distinct(threads).slice(0, MOST_ITEMS);
}
