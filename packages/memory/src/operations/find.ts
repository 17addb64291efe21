// The CLI's build makes a smaller program for this family, since agents wait for it in the middle of their work.
import { parseWikiRef } from "@backtrail/schema";
import { openContext } from "../context/context.js";
import { type ContextOptions, contextOptions } from "../context/options.js";
import type { Core } from "../core.js";
import type { TaskOptions } from "../refresh/options.js";
import type { ContextResult } from "../schemas/context.js";
import { annotate } from "../search/annotate.js";
import { type SearchOptions, searchOptions } from "../search/options.js";
import { search } from "../search/search.js";
import { type SessionsOptions, sessionsOptions } from "../sessions/options.js";
import { listSessions } from "../sessions/sessions.js";
import { type Recall, recallFields } from "../stats/options.js";
import { contextPassage } from "../text/context.js";
import { recalled } from "../text/passage.js";
import { searchText } from "../text/search.js";
import { sessionsText } from "../text/sessions.js";
import { pageAsEvent } from "../wiki/page-event.js";
import { operation, reading, viewing } from "./operation.js";

export const find = {
  /** Archives and indexes what is new, newest sessions first. It never waits for another writer. */
  refresh: operation(async () => (core: Core, options: TaskOptions) => core.write("quick", options), {
    effect: "writes",
  }),
  /** Finds the places that best match a query. Any string is one. */
  search: operation(
    async () => async (core: Core, query: string, options: SearchOptions) =>
      annotate(core, await search(await core.readable(), query, options), options),
    {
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
      isCounted: true,
    },
  ),
  context: operation(
    async () =>
      reading(
        async (workspace, target: string, options: ContextOptions): Promise<ContextResult> =>
          parseWikiRef(target)
            ? pageAsEvent(await (await import("../wiki/pages.js")).showPage(workspace, target))
            : workspace.read((view) => openContext(view, target, options)),
      ),
    {
      effect: "reads",
      summary: "Open a session, a sub-agent or one turn",
      examples: [
        "context f30b7a7f",
        "context f30b7a7f --turn 2",
        "context backtrail://f30b7a7f/turn/2/thinking",
      ],
      operands: [{ name: "target", shown: "session or ref", expected: "an id or a ref" }],
      options: contextOptions,
      text: (context, display, { full }) =>
        recalled(display, contextPassage(context, display, full ?? false)),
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
      text: (found, display, options) => sessionsText([found ?? []].flat(), display, options),
      found: (found) => [found ?? []].flat().length,
      isCounted: true,
    },
  ),
  /** Adds a call to the local usage log, which `stats` sums up. The CLI and the MCP server do. A log that cannot be written is no failure. */
  logRecall: operation(
    async () =>
      async ({ workspace }: Core, recall: Recall): Promise<void> => {
        if (!workspace.isInMemory) (await import("../stats/usage-log.js")).appendUse(workspace, recall);
      },
    { effect: "writes", options: recallFields },
  ),
};
