import { PAUSE_MS } from "@backtrail/activity";
import { groupBy } from "@backtrail/ranking";
import { UNKNOWN_WORD } from "./known-words.js";
import type { Stats } from "./schemas.js";
import type { UsageRecord } from "./usage-log.js";

type Patterns = Stats["recall"]["patterns"];

const TOP = 10;

const isSearch = ({ tool }: UsageRecord) => /search|query/.test(tool);
/** Whether a call opens a place that was found some other way, and so is no search. */
export const isOpening = ({ tool }: UsageRecord) =>
  /^(?:context|why)$|neighbors|lineage|file.history/.test(tool);

/** Sums up the usage log, which is oldest first. */
export function recallOf(
  uses: readonly UsageRecord[],
  dayOf: (time: number) => string,
): Omit<Stats["recall"], "unreadable"> {
  const patterns = { searchThenOpen: 0, searchOnly: 0, openOnly: 0, other: 0 };
  for (const visit of visitsOf(uses)) patterns[patternOf(visit)]++;
  return {
    calls: uses.length,
    emptyRate: meanOf(uses, ({ found }) => Number(found === 0)),
    via: Object.fromEntries(top(uses, ({ via }) => via).map(({ name, count }) => [name, count])),
    tools: [...groupBy(uses, ({ tool }) => tool)]
      .map(([tool, calls]) => ({
        tool,
        calls: calls.length,
        meanResults: meanOf(calls, ({ found }) => found),
        emptyRate: meanOf(calls, ({ found }) => Number(found === 0)),
      }))
      .sort((a, b) => b.calls - a.calls),
    days: [...groupBy(uses, ({ timestamp }) => dayOf(Date.parse(timestamp)))]
      .map(([day, calls]) => ({ day, calls: calls.length }))
      .sort((a, b) => (a.day < b.day ? -1 : 1)),
    topQueries: top(uses.filter(isSearch), ({ asked }) =>
      asked?.replaceAll(UNKNOWN_WORD, "…").normalize().toLowerCase().replace(/\s+/g, " ").trim(),
    ),
    topOpened: top(uses.filter(isOpening), ({ asked }) => asked),
    topProjects: top(uses, ({ project }) => project),
    patterns,
  };
}

function meanOf(uses: readonly UsageRecord[], measure: (use: UsageRecord) => number): number {
  return uses.reduce((sum, use) => sum + measure(use), 0) / (uses.length || 1);
}

/** Of two that are as frequent, the later comes first. */
function top(
  uses: readonly UsageRecord[],
  nameOf: (use: UsageRecord) => string | undefined,
): Stats["recall"]["topQueries"] {
  return [...groupBy(uses.toReversed(), nameOf)]
    .map(([name, { length: count }]) => ({ name, count }))
    .sort((a, b) => b.count - a.count)
    .slice(0, TOP);
}

function visitsOf(uses: readonly UsageRecord[]): UsageRecord[][] {
  let [run, lastAt] = [0, -Infinity];
  const visits = groupBy<UsageRecord, string | number>(uses, ({ session_id: sessionId, timestamp }) => {
    if (sessionId) return sessionId;
    const time = Date.parse(timestamp);
    if (time - lastAt > PAUSE_MS) run++;
    lastAt = time;
    return run;
  });
  return [...visits.values()];
}

function patternOf(visit: readonly UsageRecord[]): keyof Patterns {
  const firstSearch = visit.findIndex(isSearch);
  const lastOpening = visit.findLastIndex(isOpening);
  if (firstSearch < 0) return lastOpening < 0 ? "other" : "openOnly";
  return lastOpening > firstSearch ? "searchThenOpen" : "searchOnly";
}
