import { faultsPastedIn, faultsShownBy } from "@backtrail/activity/digests";
import type { Hint } from "@backtrail/activity/hints";
import { BacktrailError } from "@backtrail/schema";
import { ActivityStore, peekProjection } from "@backtrail/store/projections";
import { besideIndex } from "../../core/beside-index.js";
import type { Core } from "../../core/core.js";
import type { Workspace } from "../../core/workspace.js";
import { projectAt } from "../../read/sessions/project.js";
import type { HintsOptions } from "./options.js";
import { type Digests, Past } from "./past.js";
import type { HintsResult } from "./schemas.js";

/** The activity store as it stands, with no lock and no update. */
export function digestsAsTheyStand(workspace: Workspace): Digests {
  return (read) => peekProjection(ActivityStore, besideIndex(workspace, "activity"), read);
}

/** What a prompt's error or subject calls for. */
export async function promptHints(past: Past, prompt: string, time: number): Promise<Hint[]> {
  return [
    ...(await past.fixed("prompts", faultsPastedIn(prompt), time)),
    ...(await past.settled(prompt, time)),
  ];
}

export async function hints(
  { workspace }: Core,
  { cwd, projectId, prompt, failure }: HintsOptions,
): Promise<HintsResult> {
  try {
    if (!workspace.index()) return { hints: [] };
    const { projectIds } = workspace.read((view) => projectAt(view, cwd, projectId));
    const past = new Past(workspace, digestsAsTheyStand(workspace), projectIds);
    if (failure) return { hints: await past.fixed("failures", faultsShownBy(failure), Infinity) };
    return { hints: await promptHints(past, prompt ?? "", Infinity) };
  } catch (error) {
    // A repair takes far longer than an agent should wait. The next refresh makes it.
    if (error instanceof BacktrailError && error.code === "index_damaged") return { hints: [] };
    throw error;
  }
}
