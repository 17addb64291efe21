import { countFacet, timeFacet } from "@backtrail/ranking";
import type { View } from "../core/workspace.js";
import { Candidate, type Ranked } from "./candidate.js";
import type { SearchResult } from "./schemas.js";

export const FACET_DEPTH = 500;

export function facetsOf(view: View, best: readonly Ranked[]): SearchResult["facets"] {
  const sessions = view.snapshot.sessions.labels([...new Set(best.map((each) => each.session))]);
  const actions = view.snapshot.events.labels(best.filter(({ kind }) => kind.startsWith("tool")));
  const labels = best.map((ranked) => {
    if (ranked.kind !== "event") return { ...sessions.get(ranked.session), ...actions.get(ranked.part) };
    const { event, session } = new Candidate(view, ranked);
    return {
      project: event?.project ?? session?.project,
      provider: event?.provider ?? session?.provider,
      type: event?.type,
      shape: (event?.diff_shape as { quadrant?: string } | null | undefined)?.quadrant,
    };
  });
  return {
    projects: countFacet(labels.map((each) => each.project)),
    providers: countFacet(labels.map((each) => each.provider)),
    kinds: countFacet(best.map((each) => each.kind)),
    types: countFacet(labels.map((each) => each.type)),
    shapes: countFacet(labels.map((each) => each.shape)),
    sources: countFacet(best.map((each) => each.source)),
    intents: countFacet(best.map((each) => each.intent)),
    time: timeFacet(
      best.flatMap((each) => each.time || []),
      view.settings.timeZone,
    ),
  };
}
