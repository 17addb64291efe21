// What features add to a refresh and to a search. Those lie below them, so they are handed these lists.
import { Tombstones } from "@backtrail/schema/log";
import type { TaskOptions } from "../core/options/task.js";
import type { Depth, RefreshStep, Workspace } from "../core/workspace.js";
import { supersededBy } from "../features/graph/superseded.js";
import { areRulesDue } from "../ingest/refresh/applied-rules.js";
import type { Annotator } from "../search/annotator.js";
import { byKeyword } from "../search/keyword.js";
import type { Retrievers } from "../search/retriever.js";
import { type QuietSearch, search } from "../search/search.js";

const hasNewRules = (workspace: Workspace, depth: Depth) =>
  !workspace.isInMemory && areRulesDue(workspace.settings, depth !== "quick");

export const REFRESH_STEPS: readonly RefreshStep[] = [
  // A `forget` that was cut short, or that another machine made, goes before all else.
  { when: "before", run: applyTombstonesIfAny },
  {
    when: "before",
    isDue: hasNewRules,
    run: async (workspace, depth, task) =>
      hasNewRules(workspace, depth)
        ? (await import("../features/redact/new-rules.js")).applyNewRules(workspace, task)
        : [],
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

async function applyTombstonesIfAny(
  workspace: Workspace,
  depth: Depth,
  options: TaskOptions,
): Promise<string[]> {
  const { settings } = workspace;
  if (workspace.isInMemory || Tombstones.read(settings.env).list.length === 0) return [];
  const { applyTombstones } = await import("../features/forget/apply.js");
  const { ForgetFilter } = await import("../features/forget/filter.js");
  const { blockedWarning } = await import("../ingest/refresh/blocked-forget.js");
  const isForReading = depth === "quick" || depth === "repair";
  const warning = () =>
    isForReading && blockedWarning(settings, ForgetFilter.read(settings.paths.data).version);
  try {
    const known = warning();
    return known ? [known] : await applyTombstones(workspace, options);
  } catch (error) {
    const fresh = warning();
    if (!fresh) throw error;
    return [fresh];
  }
}
