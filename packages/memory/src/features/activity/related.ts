import { RECALL_START } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import { counted } from "../../core/text/format.js";
import { withActivity } from "../../read/digests/open.js";
import { findProject, projectsOf } from "../../read/digests/projects.js";
import { type RelatedOptions, relatedOptions } from "./options.js";
import type { RelatedResult } from "./schemas.js";

/** With fewer days, two projects on two of them, or on any more, can hardly pass the stability gate. */
const LEAST_DAYS = 8;

export async function related(
  core: Core,
  project: string | undefined,
  options: RelatedOptions,
): Promise<RelatedResult> {
  const { limit = relatedOptions.limit.default } = options;
  const { projects, stale } = await withActivity(core, options, (activity) => ({
    projects: projectsOf(activity),
    stale: activity.isStale,
  }));
  const { name, shown } = findProject(core.workspace.settings, projects, project, options.cwd);
  const found = name === undefined ? [] : projects.relatedTo(name).slice(0, limit);
  const [activeDays, totalDays] = [projects.activeDays(shown), projects.days.documents];
  const note = name === undefined ? projects.unknown(shown) : whyNone(name, activeDays, totalDays);
  return {
    marker: RECALL_START,
    project: shown,
    related: found,
    activeDays,
    totalDays,
    note: found.length > 0 ? null : note,
    stale,
  };
}

function whyNone(name: string, activeDays: number, totalDays: number): string {
  if (totalDays < LEAST_DAYS)
    return `There is too little history to tell: ${counted(totalDays, "active day")}, and it takes about ${LEAST_DAYS}.`;
  if (activeDays < 3)
    return `There is too little history of ${name} to tell: ${counted(activeDays, "active day")}.`;
  if (activeDays === totalDays)
    return `${name} was active on each of the ${totalDays} days, so no project stands out.`;
  return `No project shares more of ${name}'s ${activeDays} active days than chance explains.`;
}
