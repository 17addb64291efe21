// What features add to a search. `search` may not import a feature, so it gets these lists.

import type { Core } from "../core/core.js";
import type { Workspace } from "../core/workspace.js";
import { supersededBy } from "../features/graph/superseded.js";
import { type Annotator, annotate } from "../search/annotator.js";
import { byKeyword } from "../search/keyword.js";
import type { SearchOptions } from "../search/options.js";
import type { Retrievers } from "../search/retriever.js";
import { type QuietSearch, search } from "../search/search.js";

const RETRIEVERS: Retrievers = {
  keyword: byKeyword,
  semantic: async (...args) => (await import("../search/semantic/neighbours.js")).byMeaning(...args),
  scan: async (...args) => (await import("../search/scan/search.js")).byScan(...args),
};

/** In this order, because finding the outcomes updates the graph that knows the successors. */
const ANNOTATORS: readonly Annotator[] = [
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

export async function annotatedSearch(core: Core, query: string, options: SearchOptions) {
  return annotate(core, ANNOTATORS, await search(await core.readable(), RETRIEVERS, query, options), options);
}
