/** Something that was found, decided or done. */
export interface Observation {
  /** Unique among all observations. */
  id: string;
  /** An open set. The rules know `discovery`, `decision`, `bugfix`, `feature`, `refactor` and `change`. */
  type: string;
  /** When it began, in epoch milliseconds. */
  time: number;
  /** When it ended. Default: `time`. */
  endedAt?: number;
  /** Orders observations of the same `time`. Default: 0. */
  sequence?: number;
  /** No inferred edge leaves its project. */
  project: string;
  /** Tells two projects of one name apart. Default: `project`. */
  projectId?: string;
  /** The sitting in which it was made. */
  sessionId?: string;
  /** Who made it, where several work side by side in one session. */
  agentId?: string;
  /** Default: `Observation #<id>`. */
  title?: string;
  /** What was asked for. A stated reason is matched against its start, as against the title. */
  prompt?: string;
  /** Prose, in which reasons are looked for. */
  narrative?: string;
  /** Tags. */
  concepts?: readonly string[];
  /** Paths, compared as they are written. */
  filesRead?: readonly string[];
  /** Paths, compared as they are written. */
  filesModified?: readonly string[];
  /** Its address in your own system, which evidence cites. Default: its node's key. */
  ref?: string;
  /** The recipe that was being followed. */
  playbookId?: string;
  /** Earlier observations that are known to have led to it. */
  causes?: readonly KnownCause[];
  /** The id of a later observation in its session that is known to have acted on it. */
  leadsTo?: string;
  /** The ids of the earlier decisions that it replaces. Default: they are inferred from its words. */
  replaces?: readonly string[];
  /** Its type and concepts come from heuristics, so a link needs more evidence, such as a subject in common. */
  isGuessed?: boolean;
}

/** A link that the source of an observation knows of, and that need not be inferred. */
export interface KnownCause {
  /** The observation that led to this one. */
  id: string;
  /** How that is known. */
  evidence: string;
  /** From 0 to 1. Default: 1. */
  confidence?: number;
}

/** An observation, with what Backtrail knows of where it comes from. */
export interface StoredObservation extends Observation {
  title: string;
  ref: string;
  /** See {@link placeKey}. */
  place?: string;
  /** For a turn, and for a commit that one made. */
  turn?: number;
  /** For a commit. It may be abbreviated. */
  sha?: string;
  /** The project's main checkout. */
  root?: string;
  /** A rewind left its turn behind. */
  isAbandoned?: boolean;
}

/** Names a list of one project's observations, such as those that changed a file. */
export interface ListKey {
  kind: string;
  name: string;
  /** The project's id, or else its name. */
  scope: string;
}

/** Conditions on observations. Every one that is given must hold. */
export interface ObservationFilter {
  /** Short names, in any case, or project ids. */
  projects?: readonly string[];
  types?: readonly string[];
  since?: number;
  playbookId?: string;
  sessionIds?: readonly string[];
}

/** A turn or an event. */
export type HistoryPlace = { sessionId: string; agentId: string | null; turn: number } | { eventId: string };

/** A turn or an event as one string. Observations' ids are made from it, so it never changes. */
export function placeKey(place: HistoryPlace): string {
  return "eventId" in place
    ? `event ${place.eventId}`
    : `${place.sessionId} ${place.agentId ?? ""} ${place.turn}`;
}
