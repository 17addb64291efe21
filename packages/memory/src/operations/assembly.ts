// What features add to a refresh and to a search. `ingest` and `search` may not import a feature, so they get these lists.

import { areRulesDue } from "@backtrail/archive";
import { Tombstones } from "@backtrail/schema/log";
import type { Depth, RefreshStep, Workspace } from "../core/workspace.js";
import { supersededBy } from "../features/graph/superseded.js";
import { unindexedStamp } from "../features/wiki/location.js";
import type { Annotator } from "../search/annotator.js";
import { byKeyword } from "../search/keyword.js";
import type { Retrievers } from "../search/retriever.js";
import { type QuietSearch, search } from "../search/search.js";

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
];

export const RETRIEVERS: Retrievers = {
  keyword: byKeyword,
  semantic: async (...args) => (await import("../search/semantic/neighbours.js")).byMeaning(...args),
  scan: async (...args) => (await import("../search/scan/search.js")).byScan(...args),
};

/** In this order, because finding the outcomes updates the graph that knows the successors. */
export const ANNOTATORS: readonly Annotator[] = [
  async (core, hits, options) => {
    if (!options.outcomes) return [];
    const { outcomesOfHits } = await import("../features/graph/hit-outcomes.js");
    return (await outcomesOfHits(core, hits, options)).map((outcome) => outcome && { outcome });
  },
  ({ workspace }, hits, { outcomes, regex, exact }) => {
    if ((regex || exact) && !outcomes) return [];
    const places = hits.map(({ place }) => place);
    return supersededBy(workspace, places).map((successor) => successor && { supersededBy: successor });
  },
];

export function quietSearch(workspace: Workspace): QuietSearch {
  return (query, options) => search(workspace, RETRIEVERS, query, options, "unseen");
}
