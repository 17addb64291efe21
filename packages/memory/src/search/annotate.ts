import type { Core } from "../core/core.js";
import type { SearchOptions } from "./options.js";
import type { SearchResult } from "./schemas.js";

/** Adds what became of each hit. */
export async function annotate(
  core: Core,
  found: SearchResult,
  options: SearchOptions,
): Promise<SearchResult> {
  const hits = found.results.flatMap((result) => result.hits);
  if (options.outcomes) {
    const outcomes = await (await import("../features/graph/hit-outcomes.js")).outcomesOfHits(
      core,
      hits,
      options,
    );
    for (const [at, hit] of hits.entries()) {
      const { outcome, successor } = outcomes[at] ?? {};
      if (outcome) hit.outcome = outcome;
      if (successor) hit.supersededBy = successor;
    }
  }
  return found;
}
