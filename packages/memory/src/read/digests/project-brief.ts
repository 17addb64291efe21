import type { Projects } from "@backtrail/cooccurrence/history";
import type { Core } from "../../core/core.js";
import { withActivityIfCheap } from "./open.js";
import { projectsOf } from "./projects.js";

/**
 * A project's related projects and signals, for a caller that must not wait. Null when the activity store would
 * first need a long build.
 *
 * @param project - Its very name, or its id.
 */
export function briefOf(
  core: Core,
  project: string,
): Promise<{ related: ReturnType<Projects["relatedTo"]>; signals: string[] } | null> {
  return withActivityIfCheap(core, (activity) => {
    const projects = projectsOf(activity);
    const name = projects.exactly(project);
    if (name === undefined) return { related: [], signals: [] };
    return { related: projects.relatedTo(name), signals: activity.store.signalsOf(projects.rowsOf(name)) };
  });
}
