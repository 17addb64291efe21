import { type Cooccurrence, cooccurrence } from "./edges.js";
import { SIGNALS } from "./signals/catalogue.js";
import { type Firing, mergeFirings } from "./signals/detect.js";

/** The minimums of the three edge sets. */
export const THRESHOLDS = {
  projects: { minK: 2, minLlr: 0 },
  composition: { minK: 3, minLlr: 10.83 },
  transfer: { minK: 2, minLlr: 6.63 },
} as const;

/** A signal that fired in a project. */
export interface Maneuver extends Firing {
  project: string;
  /** Without one, it counts for transfer only. */
  session: string | null;
}

/** The projects that are worked on in the same days. A day is any value that is equal within one day. */
export function coactivity(activity: Iterable<{ day: string | number; project: string }>): Cooccurrence {
  return cooccurrence(
    documentsOf(activity, ({ day, project }) => [day, project]),
    THRESHOLDS.projects,
  );
}

/**
 * The signals that fire in the same sessions. A signal makes no edge with one that it is nested in: by the
 * catalogue, or because it never fired without that one on the same call.
 */
export function composition(maneuvers: readonly Maneuver[]): Cooccurrence {
  const outer = new Map(
    mergeFirings(maneuvers).map(({ signal, companions }) => {
      const declared = SIGNALS.find(({ name }) => name === signal)?.within ?? [];
      return [signal, new Set([...declared, ...companions])];
    }),
  );
  const skip = (a: string, b: string) => Boolean(outer.get(a)?.has(b) || outer.get(b)?.has(a));
  const inSessions = maneuvers.filter(({ session }) => session !== null);
  const sessions = documentsOf(inSessions, ({ session, signal }) => [session, signal]);
  return cooccurrence(sessions, { ...THRESHOLDS.composition, skip });
}

/** The projects that have the same signals. */
export function transfer(maneuvers: Iterable<Pick<Maneuver, "signal" | "project">>): Cooccurrence {
  return cooccurrence(
    documentsOf(maneuvers, ({ signal, project }) => [signal, project]),
    THRESHOLDS.transfer,
  );
}

function documentsOf<Row>(
  rows: Iterable<Row>,
  pick: (row: Row) => [document: unknown, entity: string],
): Iterable<Set<string>> {
  const documents = new Map<unknown, Set<string>>();
  for (const row of rows) {
    const [document, entity] = pick(row);
    documents.set(document, (documents.get(document) ?? new Set<string>()).add(entity));
  }
  return documents.values();
}
