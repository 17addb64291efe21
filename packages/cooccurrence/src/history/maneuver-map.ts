import type { Cooccurrence } from "../edges.js";
import { composition, type Maneuver, transfer } from "../maneuvers.js";
import type { Projects } from "./projects.js";

/** The sessions of a project in which a signal fired with the same companions. */
export interface SignalUse {
  signal: string;
  /** The project's row. */
  project: number;
  /** The other signals that fired on the same calls. */
  companions: string[];
  /** An empty id stands for events without a session. */
  sessionIds: string[];
  /** The one in which it fired last. */
  latest: string;
}

/** Which project has which signal, and the two edge sets that follow. */
export interface ManeuverMap {
  /** By signal, and then the most often first. */
  uses: { project: string; signal: string; sessions: number; sessionId: string | null }[];
  composition: Cooccurrence;
  transfer: Cooccurrence;
}

/** @param signalUses - The latest first. */
export function maneuverMap(signalUses: readonly SignalUse[], projects: Projects): ManeuverMap {
  const maneuvers: Maneuver[] = [];
  const cells = new Map<string, { signal: string; project: string; sessions: Set<string>; latest: string }>();
  for (const { signal, project: row, companions, sessionIds, latest } of signalUses) {
    const project = projects.nameOf(row);
    if (project === undefined) continue;
    const key = JSON.stringify([signal, project]);
    const cell = cells.get(key) ?? { signal, project, sessions: new Set(), latest };
    cells.set(key, cell);
    for (const session of sessionIds) {
      maneuvers.push({ signal, project, companions, session: session || null });
      if (session) cell.sessions.add(session);
    }
  }
  const uses = Array.from(cells.values(), ({ signal, project, sessions, latest }) => ({
    project,
    signal,
    sessions: sessions.size,
    sessionId: latest || null,
  }));
  const order = (a: string, b: string) => Number(a > b) - Number(a < b);
  uses.sort((a, b) => order(a.signal, b.signal) || b.sessions - a.sessions || order(a.project, b.project));
  return { uses, composition: composition(maneuvers), transfer: transfer(uses) };
}

/** The signals of a project, or of all, by name. */
export function signalsOf({ uses }: Pick<ManeuverMap, "uses">, project: string | null): string[] {
  return [...new Set(uses.flatMap((use) => ((project ?? use.project) === use.project ? use.signal : [])))];
}
