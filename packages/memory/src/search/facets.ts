import { facetOf, histogramOf, timeFacet } from "@backtrail/ranking";
import { NO_PROVIDER } from "@backtrail/schema";
import type { Tally } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import type { SearchOptions } from "./options.js";
import type { SearchResult } from "./schemas.js";

/** @param sources - How many hits were found in each way. */
export function facetsOf(
  view: View,
  tally: Tally,
  sources: Readonly<Record<string, number>>,
  { histogram }: SearchOptions,
): SearchResult["facets"] {
  const withoutProvider = tally.providers.get(NO_PROVIDER);
  return {
    projects: facetOf(tally.projects),
    providers: facetOf(tally.providers).filter(({ name }) => name !== NO_PROVIDER),
    ...(withoutProvider && { withoutProvider }),
    kinds: facetOf(tally.kinds),
    types: facetOf(tally.types),
    shapes: facetOf(tally.shapes),
    sources: facetOf(new Map(Object.entries(sources).filter(([, count]) => count > 0))),
    intents: facetOf(tally.intents),
    time: timeFacet(tally.times, view.settings.timeZone),
    ...(histogram && { histogram: histogramOf(tally.times, view.settings.timeZone) }),
  };
}
