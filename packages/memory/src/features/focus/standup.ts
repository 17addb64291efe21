import { PAUSE_MS } from "@backtrail/activity";
import { groupBy, headline } from "@backtrail/ranking";
import { parseCommitSummary, RECALL_START } from "@backtrail/schema";
import type { EventQuery } from "@backtrail/store";
import { checkFilters, clockFor } from "../../core/options/filters.js";
import { timeOption } from "../../core/options/values.js";
import { daysIn } from "../../core/text/days.js";
import { quoted } from "../../core/text/passage.js";
import type { View } from "../../core/workspace.js";
import { inForce } from "../../read/events/knowledge.js";
import { readEvent } from "../../read/events/read-event.js";
import type { TimelineEvent } from "../../read/events/schemas.js";
import { callingSession } from "../../read/sessions/resolve.js";
import { isoTime, titleOf } from "../../read/sessions/sessions.js";
import { firstText, isTelling, itemOf, turnRef } from "./items.js";
import type { FocusOptions } from "./options.js";
import type { FocusItem, Standup } from "./schemas.js";
import { type StandupDay, standupLines, withoutNumber } from "./standup-text.js";

type Commit = StandupDay["commits"][number];
type PullRequest = StandupDay["pullRequests"][number];

/** How a forge titles the commit that squashes or merges a pull request. */
const MERGE_TITLE = /\(#(\d+)\)$|^Merge pull request #(\d+)/;
const DELIVERED = ["git_commit", "pull_request"];

export function standup(view: View, project: string | undefined, options: FocusOptions): Standup {
  const {
    projects,
    before,
    since: given,
  } = checkFilters(view.settings, { ...options, project, cwd: undefined });
  const dayOf = daysIn(view.settings.timeZone);
  const since = given ?? lastWorkingDay(view, { projects, before }, dayOf);
  const query = { projects, since, before };
  const events = [
    ...view.snapshot.timeline
      .newest({ ...query, types: DELIVERED }, Infinity)
      .map((entry) => readEvent(view, entry)),
    ...inForce(view, "decision", query, Infinity),
  ];
  const facts = {
    since: new Date(since).toISOString(),
    before: isoTime(before ?? null),
    live: before === undefined || before > Date.now() ? liveSessions(view, projects) : [],
    projects: [...groupBy(events, (event) => event.project_id ?? event.project ?? "")]
      .map(([projectId, own]) => ({ project: own[0]?.project ?? "", projectId, days: daysOf(own, dayOf) }))
      .sort((a, b) => a.project.localeCompare(b.project)),
  };
  return { marker: RECALL_START, ...facts, text: quoted(standupLines(facts, dayOf)) };
}

/** The start of the last day before today that saw work, so that Monday's stand-up tells of Friday. */
function lastWorkingDay(view: View, query: EventQuery, dayOf: (time: number) => string): number {
  const startOfDay = (time: number) => timeOption("since", dayOf(time), clockFor(view.settings, {})) ?? time;
  const today = startOfDay(query.before === undefined ? Date.now() : query.before - 1);
  const earlier = { ...query, before: today };
  const times = [
    ...view.snapshot.timeline.newest({ ...earlier, types: DELIVERED }, 1).map(({ time }) => time ?? 0),
    ...inForce(view, "decision", earlier, 1).map(({ timestamp }) => Date.parse(timestamp ?? "") || 0),
  ];
  return startOfDay(Math.max(0, ...times) || today - 1);
}

/** A person's sessions that spoke in the last half hour, and whose end no hook has logged since. */
function liveSessions(view: View, projects: readonly string[] | undefined): Standup["live"] {
  const { sessions, events, turns, lifecycles } = view.snapshot;
  const since = Date.now() - PAUSE_MS;
  const ends = events.logged({ types: ["milestone_session_end"], since });
  const caller = callingSession(view)?.sessionId;
  return sessions
    .list({ projects, since, automated: false, limit: Infinity })
    .filter(
      ({ sessionId, lastAt }) =>
        sessionId !== caller &&
        !ends.some((end) => end.sessionId === sessionId && (end.time ?? 0) >= (lastAt ?? 0)),
    )
    .map((session) => {
      const kept = turns.turns(session.id, null).filter(({ abandoned }) => !abandoned);
      const asked = kept.findLast(({ prompt }) => isTelling(prompt)) ?? kept.at(-1);
      return {
        sessionId: session.sessionId,
        provider: session.provider,
        project: session.project,
        title: titleOf(session),
        branch: session.gitBranch,
        isWorking: lifecycles.unarchivedStateOf(session) === "active",
        prompt: headline(asked?.prompt ?? "", 300),
        timestamp: isoTime(session.lastAt),
        ref: turnRef(view, session.sessionId, asked?.number ?? 0),
      };
    });
}

/** @param events - One project's, newest first within each type. */
function daysOf(events: readonly TimelineEvent[], dayOf: (time: number) => string) {
  const ofType = (type: string) => events.filter((event) => event.type === type);
  const commits = ofType("git_commit").map(commitOf);
  const pullRequests = pullRequestsIn(ofType("pull_request"), commits);
  const decisions = ofType("decision").map((event) => itemOf(event));
  const dayOfItem = ({ timestamp }: FocusItem) => dayOf(Date.parse(timestamp ?? ""));
  const days = new Set([...commits, ...pullRequests, ...decisions].map(dayOfItem));
  return [...days].sort().map((day) => {
    const on = <Item extends FocusItem>(items: Item[]) =>
      items.filter((item) => dayOfItem(item) === day).reverse();
    return { day, commits: on(commits), pullRequests: on(pullRequests), decisions: on(decisions) };
  });
}

function commitOf(event: TimelineEvent): Commit {
  const item = itemOf(event);
  const { hash } = parseCommitSummary(firstText(event.summary));
  const text = item.text.slice(hash.length).trim();
  const [, squashed, merged] = MERGE_TITLE.exec(text) ?? [];
  return { ...item, text, hash, merges: Number(squashed ?? merged) || null };
}

/** One item for each pull request, at the last thing that happened to it. Most are merged outside any session. */
function pullRequestsIn(events: readonly TimelineEvent[], commits: readonly Commit[]): PullRequest[] {
  const byRequest = groupBy(events, ({ pr_number, url, event_id }) => url ?? pr_number ?? event_id);
  return [...byRequest.values()].flatMap((steps) => {
    const number = Number(steps[0]?.pr_number) || null;
    const step = (action: string) => steps.find(({ pr_action }) => pr_action === action);
    const merge = commits.find(({ merges }) => number && merges === number);
    const last = step("merged") ?? step("opened") ?? steps[0];
    if (!last) return [];
    const title = firstText(...steps.map((each) => each.title), merge?.text, last.url, last.summary);
    return {
      ...itemOf(last, withoutNumber(title)),
      ...(merge && { timestamp: merge.timestamp }),
      number,
      actions: [step("opened") ? "opened" : [], step("merged") || merge ? "merged" : []].flat(),
    };
  });
}
