import { type Cooccurrence, composition, type Maneuver, transfer } from "@backtrail/cooccurrence";
import type { Activity } from "../../read/digests/open.js";
import type { Projects } from "../../read/digests/projects.js";
import type { CooccurrenceGraph } from "./schemas.js";

/** Which project has which signal, and the two edge sets that follow. */
export interface ManeuverMap {
  /** By signal, and then the most often first. */
  uses: CooccurrenceGraph["maneuvers"]["uses"];
  composition: Cooccurrence;
  transfer: Cooccurrence;
}

export function maneuverMap({ store }: Activity, projects: Projects): ManeuverMap {
  const maneuvers: Maneuver[] = [];
  const cells = new Map<string, { signal: string; project: string; sessions: Set<string>; latest: string }>();
  for (const { signal, project: row, companions, sessionIds, latest } of store.signalUses()) {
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
