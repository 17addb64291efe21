import { filterOptions } from "../core/options/filters.js";
import { counted } from "../core/text/format.js";
import { sessionStartOptions } from "../features/focus/options.js";
import { historyStatsText } from "../features/stats/text.js";
import { operation, reading } from "./operation.js";

export const connect = {
  /** Sums up history by project, provider, day and state, and how it has been recalled on this machine. */
  stats: operation(async () => reading((await import("../features/stats/stats.js")).stats), {
    effect: "reads",
    summary: "Sum up history by project, provider and day, and how it is recalled",
    examples: ["stats", "stats --project shop-api --since 30d --json"],
    options: filterOptions,
    text: historyStatsText,
    warnings: ({ recall: { unreadable } }) =>
      unreadable > 0 ? [`${counted(unreadable, "line")} of state/usage.jsonl could not be read.`] : [],
  }),
  /** What an agent is told when a session starts, by the `sessionStart` settings of config.json. */
  sessionStart: operation(async () => (await import("../features/focus/session-start.js")).sessionStart, {
    effect: "reads",
    summary: "Preview what an agent is told when a session starts",
    examples: ["session-start --all", "session-start --all --source compact"],
    options: sessionStartOptions,
    text: ({ text, reason }) => text || `An agent would be told nothing. ${reason}`,
    framed: "text",
  }),
};
