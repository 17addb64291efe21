import type { Edge } from "@backtrail/causal-graph";
import { GraphStore, peekProjection } from "@backtrail/store/projections";
import type { Workspace } from "../../core/workspace.js";
import type { Successor } from "../../search/schemas.js";
import { idOf, isoTime, keyOf, type Note, type NoteReader, type Place, placeOf } from "./note.js";
import { graphPlace } from "./stored/location.js";

/** What replaced each of these observations, by its id. */
export function successorsOf(store: NoteReader, notes: readonly Note[]): Map<string, Successor> {
  const edges = store.edgesTo(notes.map(keyOf), "supersedes");
  return new Map(
    edges.flatMap(({ source, target }) =>
      store
        .find([idOf(source)])
        .map(({ id, title, ref, time }) => [idOf(target), { id, title, ref, timestamp: isoTime(time) }]),
    ),
  );
}

/** What replaced the decision of a turn or an event. */
export function successorAt(store: NoteReader, place: Place): Successor | null {
  const decisions = store.at(placeOf(place)).filter(({ type }) => type === "decision");
  return (decisions.length > 0 && successorsOf(store, decisions).values().next().value) || null;
}

/** For each turn or event, what replaced its decision. It reads the graph as it stands, and never builds one. */
export function supersededBy(workspace: Workspace, places: readonly Place[]): (Successor | null)[] {
  if (places.length === 0) return [];
  const read = (store: NoteReader) => places.map((place) => successorAt(store, place));
  return peekProjection(GraphStore<Note, Edge>, graphPlace(workspace), read) ?? places.map(() => null);
}
