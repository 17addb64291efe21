import { groupBy } from "@backtrail/ranking";
import { RECALL_START } from "@backtrail/schema";
import { readNotes } from "../../core/notes.js";
import { checkFilters } from "../../core/options/filters.js";
import { localDay } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { isoTime } from "../../read/sessions/sessions.js";
import { historyOf } from "./history.js";
import type { StatsOptions } from "./options.js";
import { recallOf } from "./recall.js";
import type { Stats } from "./schemas.js";
import { readUses, recheckUses } from "./usage-log.js";

/** Every zone's days begin on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;

export function stats(workspace: Workspace, options: StatsOptions): Stats {
  const { settings } = workspace;
  const { since, before, ...filter } = checkFilters(settings, options);
  const isInPeriod = (time: number | null) =>
    time === null ? (since ?? before) === undefined : time >= (since ?? time) && time < (before ?? Infinity);
  const dayOf = daysIn(settings.timeZone);
  // The top queries are shown below, and an earlier release logged them unchecked.
  if (workspace.read(({ snapshot }) => snapshot.select({}).sessions > 0)) recheckUses(workspace);
  const log = readUses(settings);

  return workspace.read((view) => {
    const excluded = new Set(readNotes(view.snapshot)?.excluded);
    const uses = log.uses.filter(
      ({ timestamp, project, session_id: sessionId = "" }) =>
        isInPeriod(Date.parse(timestamp)) &&
        !excluded.has(sessionId) &&
        !settings.isExcluded?.({ project, projectId: project }),
    );
    const entries = view.snapshot.work.turns(filter).filter(({ startedAt }) => isInPeriod(startedAt));
    const { lifecycles } = view.snapshot;
    const states = groupBy(
      new Set(entries.map(({ record }) => record)),
      (record) => lifecycles.of(record).state,
    );
    return {
      marker: RECALL_START,
      ...historyOf(entries, dayOf),
      states: Object.fromEntries([...states].map(([state, sessions]) => [state, sessions.length])),
      recall: { ...recallOf(uses, dayOf), unreadable: log.unreadable },
    };
  });
}

/** Gives the day of a time, as `2026-01-24`. Empty for a time that no calendar has. */
function daysIn(timeZone: string | undefined): (time: number) => string {
  const format = timeZone === undefined ? undefined : new Intl.DateTimeFormat("sv", { timeZone });
  const known = new Map<number, string>();
  return (time) => {
    const quarter = Math.floor(time / QUARTER_MS);
    let day = known.get(quarter);
    if (day === undefined) {
      const iso = isoTime(time);
      day = format && iso ? format.format(time) : localDay(iso);
      known.set(quarter, day);
    }
    return day;
  };
}
