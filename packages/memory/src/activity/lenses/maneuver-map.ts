import { type Cooccurrence, composition, transfer } from "@backtrail/cooccurrence";
import type { Activity } from "../open.js";
import type { CooccurrenceGraph } from "../schemas.js";
import type { Projects } from "./projects.js";

/** Which project has which signal, and the two edge sets that follow. */
export interface ManeuverMap {
  /** By signal, and then the most often first. */
  uses: CooccurrenceGraph["maneuvers"]["uses"];
  composition: Cooccurrence;
  transfer: Cooccurrence;
}

export function maneuverMap({ store }: Activity, projects: Projects): ManeuverMap {
  const maneuvers = store.signalUses().flatMap(({ project: row, sessionId, ...use }) => {
    const project = projects.nameOf(row);
    return project === undefined ? [] : { ...use, project, session: sessionId || null };
  });
  const cells = new Map<string, { signal: string; project: string; sessions: Set<string> }>();
  for (const { signal, project, session } of maneuvers) {
    const key = JSON.stringify([signal, project]);
    const cell = cells.get(key) ?? { signal, project, sessions: new Set() };
    cells.set(key, cell);
    if (session !== null) cell.sessions.add(session);
  }
  const uses = Array.from(cells.values(), ({ signal, project, sessions }) => {
    const [sessionId = null] = sessions;
    return { project, signal, sessions: sessions.size, sessionId };
  });
  const order = (a: string, b: string) => Number(a > b) - Number(a < b);
  uses.sort((a, b) => order(a.signal, b.signal) || b.sessions - a.sessions || order(a.project, b.project));
  return { uses, composition: composition(maneuvers), transfer: transfer(maneuvers) };
}

/** The signals of a project, or of all, by name. */
export function signalsOf({ uses }: Pick<ManeuverMap, "uses">, project: string | null): string[] {
  return [...new Set(uses.flatMap((use) => ((project ?? use.project) === use.project ? use.signal : [])))];
}
