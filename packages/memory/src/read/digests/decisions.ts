import { isAssent, outcomesOf, type ProjectChanges } from "@backtrail/activity";
import { ABSOLUTE } from "@backtrail/activity/digests";
import { parseRef } from "@backtrail/schema";
import type { Descent } from "@backtrail/store";
import type { ActivityStore } from "@backtrail/store/projections";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { TimelineEvent } from "../events/schemas.js";
import { withActivity } from "./open.js";

const MOST_FILES = 20;
const MOST_TURNS = 8;
const DELIVERS =
  /^(?:\w+,? )?(?:commit(?: and push)?|(?:make|open|create) (?:a|the) pr|implement the plan)\W*$/i;

/** The events, where each decision has gained the `files` of its work and, as `outcome`, whether that held in git. */
export async function withWork<Event extends TimelineEvent>(
  core: Core,
  events: readonly Event[],
  task: TaskOptions = {},
): Promise<Event[]> {
  if (!events.some(({ type }) => type === "decision")) return [...events];
  const descent = await (await core.readable()).read(({ snapshot }) =>
    snapshot.lineage.descent({ withPlans: true }),
  );
  const works = await withActivity(core, task, ({ store }) =>
    events.map((event) => workOf(store, event, descent)),
  );
  const done = works.filter((work) => work !== undefined);
  const outcomes = await outcomesOf(core.workspace.settings, done);
  return events.map((event, at) => {
    const work = works[at];
    if (!work) return event;
    const files = [...new Set(work.changes.map(({ path }) => path))].slice(0, MOST_FILES);
    const outcome = outcomes[done.indexOf(work)];
    return { ...event, ...(files.length > 0 && { files }), ...(outcome && { outcome }) };
  });
}

/**
 * What was changed once a decision was settled, in that turn and for as long as the person only says to go on. A
 * commit's decision has that commit, and the edits before it.
 *
 * @param descent - With it, the work goes on in the session that was handed the plan of those turns.
 */
export function workOf(
  store: ActivityStore,
  event: Pick<TimelineEvent, "type" | "ref" | "accepted_ref" | "source" | "timestamp">,
  descent?: Descent,
): ProjectChanges | undefined {
  const ref = event.type === "decision" ? parseRef(String(event.accepted_ref ?? event.ref)) : null;
  const number = ref?.type === "session" ? ref.location?.turn : undefined;
  if (ref?.type !== "session" || typeof number !== "number") return undefined;
  const [turn, ...later] = store.turnsFrom(ref.sessionId, null, number, MOST_TURNS);
  if (turn?.turn !== number) return undefined;
  const standing = later.filter(({ abandoned }) => !abandoned);
  const next = standing.findIndex(({ prompt }) => !goesOn(prompt));
  const isOfCommit = event.source === "commit";
  const turns = isOfCommit ? [turn] : [turn, ...standing.slice(0, next < 0 ? undefined : next)];
  const builders = (isOfCommit ? [] : (descent?.forksOf(ref.sessionId) ?? [])).filter(
    (fork) => fork.isPlan && turns.some((each) => each.turn === fork.turn),
  );
  turns.push(...builders.flatMap(({ sessionId }) => store.turn(sessionId, null, 0) ?? []));
  const settledAt = Date.parse(event.timestamp ?? "") || 0;
  const timeOf = (step: { time: number | null }) => step.time ?? settledAt;
  const made = turn.commits.filter((step) => timeOf(step) <= settledAt);
  const [from, to] = isOfCommit ? [made.at(-2)?.time ?? 0, settledAt] : [settledAt, Infinity];
  const isWithin = (step: { time: number | null }) =>
    event.source === "reply" || (timeOf(step) >= from && timeOf(step) <= to);
  return {
    root: turn.root,
    cwd: turn.cwd,
    changes: turns
      .flatMap(({ changes }) => changes)
      .filter((step) => isWithin(step) && !ABSOLUTE.test(step.path)),
    commits: isOfCommit ? made.slice(-1) : turns.flatMap(({ commits }) => commits).filter(isWithin),
  };
}

/** "Fix it" may be about anything that came up since, so only an order to go on or to deliver counts. */
function goesOn(prompt: string): boolean {
  return (
    DELIVERS.test(prompt) || (isAssent(prompt) && !/\b(?:fix|revert|undo|remove|delete|drop)\b/i.test(prompt))
  );
}
