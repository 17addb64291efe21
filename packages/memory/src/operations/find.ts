// The CLI's build makes a smaller program for this family, since agents wait for it in the middle of their work.

import { parseWikiRef } from "@backtrail/schema";
import type { Core } from "../core/core.js";
import type { TaskOptions } from "../core/options/task.js";
import { recalled } from "../core/text/passage.js";
import { type Recall, recallFields } from "../features/stats/options.js";
import { pageAsEvent } from "../features/wiki/page-event.js";
import { type ContextOptions, contextOptions } from "../read/context/options.js";
import type { ContextResult } from "../read/context/schemas.js";
import { contextPassage } from "../read/context/text.js";
import { type SessionsOptions, sessionsOptions } from "../read/sessions/options.js";
import { listSessions } from "../read/sessions/sessions.js";
import { sessionsText } from "../read/sessions/text.js";
import { searchOptions } from "../search/options.js";
import { searchText } from "../search/text.js";
import { operation, reading, viewing } from "./operation.js";

export const find = {
  /** Archives and indexes what is new, newest sessions first. It never waits for another writer. */
  refresh: operation(
    async () => (core: Core, options: TaskOptions) => core.write("quick", options, "program"),
    {
      effect: "writes",
    },
  ),
  /** Finds the places that best match a query. Any string is one. */
  search: operation(async () => (await import("./searching.js")).annotatedSearch, {
    effect: "reads",
    summary: 'Search all history: words, "phrases", prefix* and -excluded',
    examples: [
      'search "stale lockfile" --project shop-api --since 3mo',
      "search '\"connection refused\" migrat* -staging'",
      "search --regex 'ERR_[A-Z_]+'",
    ],
    operands: [{ name: "query", kind: "query", mayBeBlank: true }],
    options: searchOptions,
    text: searchText,
    warnings: ({ coverage }) => coverage.notices,
    found: ({ returnedHits }) => returnedHits,
    mayRunEarly: ({ regex, exact, outcomes }, { config }) => !(regex || exact || outcomes || config.embedder),
    isCounted: true,
  }),
  context: operation(
    async () => {
      const { openContext } = await import("../read/context/context.js");
      return reading(
        async (workspace, target: string, options: ContextOptions): Promise<ContextResult> =>
          parseWikiRef(target)
            ? pageAsEvent(await (await import("../features/wiki/pages.js")).showPage(workspace, target))
            : workspace.read((view) => openContext(view, target, options)),
      );
    },
    {
      effect: "reads",
      summary: "Open a session, a sub-agent, a turn or a hit",
      examples: [
        "context f30b7a7f",
        "context f30b7a7f --turn 2",
        "context backtrail://f30b7a7f/turn/2/thinking",
      ],
      operands: [{ name: "target", shown: "session or ref", expected: "an id or a ref" }],
      options: contextOptions,
      text: (context, display, options) => recalled(display, contextPassage(context, display, options)),
      mayRunEarly: () => true,
      isCounted: true,
    },
  ),
  sessions: operation(
    async () =>
      viewing((view, options: SessionsOptions) => {
        const found = listSessions(view, options);
        return options.current ? (found[0] ?? null) : found;
      }),
    {
      effect: "reads",
      summary: "List sessions, newest first",
      examples: ["sessions --project shop-api --since 7d", "sessions --current --json"],
      options: sessionsOptions,
      forText: (options) => ({ foldAutomated: options.automated === undefined, ...options }),
      text: (found, display, options) => sessionsText([found ?? []].flat(), display, options),
      found: (found) => [found ?? []].flat().length,
      mayRunEarly: () => true,
      isCounted: true,
    },
  ),
  /** Adds a call to the local usage log, which `stats` sums up. The CLI and the MCP server do. A log that cannot be written is no failure. */
  logRecall: operation(
    async () =>
      async ({ workspace }: Core, recall: Recall): Promise<void> => {
        if (!workspace.isInMemory)
          (await import("../features/stats/usage-log.js")).appendUse(workspace, recall);
      },
    { effect: "writes", options: recallFields },
  ),
};
