import { isStable, THRESHOLDS } from "@backtrail/cooccurrence";
import { maneuverMap, signalsOf } from "@backtrail/cooccurrence/history";
import { RECALL_START } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import { withActivity } from "../../read/digests/open.js";
import { projectsOf } from "../../read/digests/projects.js";
import type { CooccurrenceGraph } from "./schemas.js";

const EXPORT_VERSION = 1;

export function wholeGraph(core: Core, task: TaskOptions): Promise<CooccurrenceGraph> {
  return withActivity(core, task, (activity) => {
    const projects = projectsOf(activity);
    const { days } = projects;
    const { uses, composition, transfer } = maneuverMap(activity.store.signalUses(), projects);
    return {
      marker: RECALL_START,
      stale: activity.isStale,
      meta: {
        version: EXPORT_VERSION,
        generated: new Date().toISOString(),
        scoring: "dunning-g2",
        n_days: days.documents,
        n_signal_sessions: composition.documents,
        n_signals: transfer.documents,
        thresholds: structuredClone(THRESHOLDS),
      },
      projects: {
        nodes: days.nodes.map(({ id, df }) => ({ id, df_days: df })),
        edges: days.edges.map((edge) => ({ ...edge, stable: isStable(edge) })),
      },
      maneuvers: {
        signals: signalsOf({ uses }, null).map((id) => ({
          id,
          df_sessions: composition.nodes.find((node) => node.id === id)?.df ?? 0,
          projects: uses.flatMap(({ signal, project }) => (signal === id ? project : [])).sort(),
        })),
        uses,
        composition: composition.edges,
        transfer: transfer.edges,
      },
    };
  });
}
