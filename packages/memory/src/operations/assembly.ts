// What features add to a refresh. `ingest` may not import a feature, so it gets this list.

import { areRulesDue } from "@backtrail/archive";
import { Tombstones } from "@backtrail/schema/log";
import type { Depth, RefreshStep, Workspace } from "../core/workspace.js";
import { areGuardsDue } from "../features/recall/stamps.js";
import { unindexedStamp } from "../features/wiki/location.js";

/** What an earlier release has archived since the last pass has had only that release's rules. */
const hasNewRules = (workspace: Workspace, depth: Depth) =>
  !workspace.isInMemory && (areRulesDue(workspace.settings, depth !== "quick") || workspace.hasForeignIndex);

const hasNewPages = (workspace: Workspace) => unindexedStamp(workspace) !== undefined;

export const REFRESH_STEPS: readonly RefreshStep[] = [
  // A `forget` that was cut short, or that another machine made, goes before all else.
  {
    when: "before",
    run: async (workspace, depth, task) =>
      workspace.isInMemory || Tombstones.read(workspace.settings.env).list.length === 0
        ? []
        : (await import("./data-folder.js")).finishForgetting(workspace, depth, task),
  },
  {
    when: "before",
    isDue: hasNewRules,
    run: async (workspace, depth, task) =>
      hasNewRules(workspace, depth) ? (await import("./data-folder.js")).maskByNewRules(workspace, task) : [],
  },
  {
    when: "after",
    isDue: hasNewPages,
    async run(workspace, depth) {
      if (hasNewPages(workspace))
        (await import("../features/wiki/index-pages.js")).indexPages(workspace, depth);
      return [];
    },
  },
  {
    when: "after",
    isDue: areGuardsDue,
    async run(workspace) {
      if (!workspace.isInMemory && (workspace.settings.config.recall.rules || areGuardsDue(workspace)))
        await (await import("../features/recall/write-guards.js")).writeGuards(workspace);
      return [];
    },
  },
];
