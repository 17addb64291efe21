import { groupBy } from "@backtrail/ranking";
import { type CachedTokens, sumCachedTokens } from "@backtrail/schema";
import type { TurnWork } from "@backtrail/store";
import type { Stats } from "./schemas.js";

export function historyOf(
  entries: readonly TurnWork[],
  dayOf: (time: number) => string,
): Pick<Stats, "totals" | "projects" | "providers" | "models" | "days"> {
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
    models: [
      ...groupBy(
        entries.flatMap(({ usage }) => usage),
        ({ model }) => model,
      ),
    ]
      .map(([model, group]) => ({ model: model || null, tokens: split(group) }))
      .sort((a, b) => (b.tokens.input ?? 0) - (a.tokens.input ?? 0)),
    days: [...byDay].map(([day, group]) => ({ day, ...sum(group) })).sort((a, b) => (a.day < b.day ? -1 : 1)),
  };
}

function sum(entries: readonly TurnWork[]): Stats["totals"] {
  const total = (field: "turns" | "compactions") => entries.reduce((count, entry) => count + entry[field], 0);
  return {
    sessions: new Set(entries.map(({ session }) => session)).size,
    turns: total("turns"),
    compactions: total("compactions"),
    tokens: split(entries.flatMap(({ usage }) => usage)),
  };
}

function split(usage: readonly CachedTokens[]): Stats["totals"]["tokens"] {
  const tokens = sumCachedTokens(usage);
  const { input, cacheRead = 0, cacheWrite = 0 } = tokens;
  return input === undefined
    ? tokens
    : { ...tokens, freshInput: Math.max(input - cacheRead - cacheWrite, 0) };
}
