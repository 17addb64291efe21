import { filterOptions } from "../core/options/filters.js";
import { counted } from "../core/text/format.js";
import { sessionStartOptions } from "../features/focus/options.js";
import { recallOptions } from "../features/recall/options.js";
import { recallPassage } from "../features/recall/text.js";
import { historyStatsText } from "../features/stats/text.js";
import { operation, passage, reading } from "./operation.js";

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
  /** With `replay`, the hints that the hooks would have given in past sessions, each from what came before it. */
  recall: operation(async () => (await import("../features/recall/replay.js")).recall, {
    effect: "reads",
    summary: "Replay history, and show the hints that agents would have been given",
    examples: ["recall --replay", "recall --replay --project shop-api --since 30d"],
    options: recallOptions,
    text: passage(recallPassage),
    found: ({ hints }) => hints.length,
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
