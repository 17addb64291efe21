import type { SessionRecord } from "@backtrail/store";
import type { TurnWork } from "@backtrail/store/internal";
import { groupBy } from "./group.js";
import type { Stats } from "./schemas.js";

/** A turn, with its session. */
export interface DatedWork extends TurnWork {
  record: SessionRecord;
}

/**
 * A session's own turns, with tokens that add up to its exact total. They can differ, since a fork may carry on
 * inside a turn that it inherited, or copy model calls into a turn of its own.
 */
export function entriesOf(record: SessionRecord, turns: readonly TurnWork[]): DatedWork[] {
  const left = { ...record.tokens };
  const take = (kind: "input" | "output", wanted: number) => {
    const taken = Math.min(wanted, left[kind]);
    left[kind] -= taken;
    return taken;
  };
  const entries = turns.toReversed().map((turn) => ({
    ...turn,
    record,
    input: take("input", turn.input),
    output: take("output", turn.output),
  }));
  const startedAt = entries[0]?.startedAt ?? record.lastAt;
  const rest = { session: record.id, record, startedAt, turns: 0, compactions: 0, ...left };
  return entries.length === 0 || left.input + left.output > 0 ? [...entries, rest] : entries;
}

export function historyOf(
  entries: readonly DatedWork[],
  dayOf: (time: number) => string,
): Pick<Stats, "totals" | "projects" | "providers" | "days"> {
  const busiestFirst = (a: Stats["totals"], b: Stats["totals"]) => b.turns - a.turns;
  const byDay = groupBy(entries, ({ startedAt }) =>
    startedAt === null ? undefined : dayOf(startedAt) || undefined,
  );
  return {
    totals: sum(entries),
    projects: [...groupBy(entries, ({ record }) => record.projectId)]
      .map(([projectId, group]) => ({ project: group[0]?.record.project ?? "", projectId, ...sum(group) }))
      .sort(busiestFirst),
    providers: [...groupBy(entries, ({ record }) => record.provider)]
      .map(([provider, group]) => ({ provider, ...sum(group) }))
      .sort(busiestFirst),
    days: [...byDay].map(([day, group]) => ({ day, ...sum(group) })).sort((a, b) => (a.day < b.day ? -1 : 1)),
  };
}

function sum(entries: readonly DatedWork[]): Stats["totals"] {
  const total = (field: "turns" | "compactions" | "input" | "output") =>
    entries.reduce((count, entry) => count + entry[field], 0);
  return {
    sessions: new Set(entries.map(({ session }) => session)).size,
    turns: total("turns"),
    compactions: total("compactions"),
    tokens: { input: total("input"), output: total("output") },
  };
}
