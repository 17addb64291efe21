import type { Edge, Observation } from "@backtrail/causal-graph";
import type { GraphStore, Projection } from "@backtrail/store/projections";

/** An observation, with what Backtrail knows of where it comes from. */
export interface Note extends Observation {
  title: string;
  ref: string;
  /** See {@link placeOf}. */
  place?: string;
  /** For a turn, and for a commit that one made. */
  turn?: number;
  /** For a commit. */
  sha?: string;
  /** The project's main checkout. */
  root?: string;
  /** A rewind left its turn behind. */
  isAbandoned?: boolean;
}

export type NoteStore = GraphStore<Note, Edge>;
/** What questions need of a graph. */
export type NoteReader = Omit<NoteStore, keyof Projection | "writer">;

/** A turn or an event. */
export type Place = { sessionId: string; agentId: string | null; turn: number } | { eventId: string };

export function placeOf(place: Place): string {
  return "eventId" in place
    ? `event ${place.eventId}`
    : `${place.sessionId} ${place.agentId ?? ""} ${place.turn}`;
}

export function scopeOf({ project, projectId }: Note): string {
  return projectId ?? project;
}

// These two spare `search` the graph library, whose `nodeKey` they follow.
export const keyOf = ({ id }: { id: string }) => `obs:${id}`;
export const idOf = (key: string) => key.slice("obs:".length);

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}
