import { groupBy } from "@backtrail/ranking";
import { RECALL_START } from "@backtrail/schema";
import { readNotes } from "../../core/notes.js";
import { checkFilters } from "../../core/options/filters.js";
import { daysIn } from "../../core/text/days.js";
import type { Workspace } from "../../core/workspace.js";
import { type GivenHint, hintsOf, readGivenHints } from "./hints.js";
import { historyOf } from "./history.js";
import type { StatsOptions } from "./options.js";
import { recallOf } from "./recall.js";
import type { Stats } from "./schemas.js";
import { readUses, recheckUses, type UsageRecord } from "./usage-log.js";

export function stats(workspace: Workspace, options: StatsOptions): Stats {
  const { settings } = workspace;
  const { since, before, ...filter } = checkFilters(settings, options);
  const isInPeriod = (time: number | null) =>
    time === null ? (since ?? before) === undefined : time >= (since ?? time) && time < (before ?? Infinity);
  const dayOf = daysIn(settings.timeZone);
  const isAlike = (from: number, to: number) =>
    dayOf(from) === dayOf(to) && isInPeriod(from) && isInPeriod(to);
  // The top queries are shown below, and an earlier release logged them unchecked.
  if (workspace.read(({ snapshot }) => snapshot.select({}).sessions > 0)) recheckUses(workspace);
  const log = readUses(settings);

  return workspace.read((view) => {
    const excluded = new Set(readNotes(view.snapshot)?.excluded);
    const counts = ({ timestamp, project, session_id: sessionId = "" }: GivenHint | UsageRecord) =>
      isInPeriod(Date.parse(timestamp)) &&
      !excluded.has(sessionId) &&
      !settings.isExcluded?.({ project, projectId: project });
    const uses = log.uses.filter(counts);
    const entries = view.snapshot.work
      .turns(filter, isAlike)
      .filter(({ startedAt }) => isInPeriod(startedAt));
    const { lifecycles } = view.snapshot;
    const states = groupBy(
      new Set(entries.map(({ record }) => record)),
      (record) => lifecycles.of(record).state,
    );
    return {
      marker: RECALL_START,
      ...historyOf(entries, dayOf),
      states: Object.fromEntries([...states].map(([state, sessions]) => [state, sessions.length])),
      hints: hintsOf(readGivenHints(settings).filter(counts), log.uses),
      recall: { ...recallOf(uses, dayOf), unreadable: log.unreadable },
    };
  });
}
