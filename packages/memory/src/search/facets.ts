import { countFacet, timeFacet } from "@backtrail/ranking";
import type { SearchResult } from "../schemas/search.js";
import type { View } from "../workspace.js";
import { Candidate, type Ranked } from "./candidate.js";

export const FACET_DEPTH = 500;

export function facetsOf(view: View, best: readonly Ranked[]): SearchResult["facets"] {
  const sessions = view.snapshot.sessions.labels([...new Set(best.map((each) => each.session))]);
  const labels = best.map((ranked) => {
    if (ranked.kind !== "event") return { ...sessions.get(ranked.session), type: undefined };
    const { event, session } = new Candidate(view, ranked);
    return {
      project: event?.project ?? session?.project,
      provider: event?.provider ?? session?.provider,
      type: event?.type,
    };
  });
  return {
    projects: countFacet(labels.map((each) => each.project)),
    providers: countFacet(labels.map((each) => each.provider)),
    kinds: countFacet(best.map((each) => each.kind)),
    types: countFacet(labels.map((each) => each.type)),
    sources: countFacet(best.map((each) => each.source)),
    intents: countFacet(best.map((each) => each.intent)),
    time: timeFacet(
      best.flatMap((each) => each.time || []),
      view.settings.timeZone,
    ),
  };
}
