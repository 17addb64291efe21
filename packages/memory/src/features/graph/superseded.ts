import { type HistoryPlace, parseRef, placeKey } from "@backtrail/schema";
import { GraphStore, peekProjection } from "@backtrail/store/projections";
import { besideIndex } from "../../core/beside-index.js";
import type { Workspace } from "../../core/workspace.js";
import type { Successor } from "./schemas.js";

/** For each turn or event, what replaced its decision. It reads the graph as it stands, and never builds one. */
export function supersededBy(workspace: Workspace, places: readonly HistoryPlace[]): (Successor | null)[] {
  if (places.length === 0) return [];
  const found = peekProjection(GraphStore, besideIndex(workspace, "graph"), (store) =>
    places.map((place) => {
      const ids = store.at(placeKey(place)).flatMap(({ id, type }) => (type === "decision" ? id : []));
      return ids.length > 0 ? store.successors(ids).values().next().value : undefined;
    }),
  );
  return places.map((_, at) => (found?.[at] && isIndexed(workspace, found[at].ref) ? found[at] : null));
}

/** The graph may still hold what was excluded since its last update. */
function isIndexed(workspace: Workspace, address: string): boolean {
  const ref = parseRef(address);
  return workspace.read(({ snapshot: { turns, sessions } }) =>
    ref?.type === "session"
      ? sessions.byId(ref.sessionId) !== undefined
      : ref !== null && turns.partOfEvent(ref.eventId) !== undefined,
  );
}
