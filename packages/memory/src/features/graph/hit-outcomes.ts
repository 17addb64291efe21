import { outcomesOf } from "@backtrail/activity";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import { withActivity } from "../../read/digests/open.js";
import type { Outcome } from "../../read/digests/outcome-schema.js";
import { digestAt } from "./decisions.js";
import { useGraph } from "./update.js";

/** For each hit, whether the commits and edits of its turn or event held. It brings the graph up to date too. */
export async function outcomesOfHits(
  core: Core,
  hits: readonly { ref: string }[],
  task: TaskOptions = {},
): Promise<(Outcome | null)[]> {
  if (hits.length === 0) return [];
  const digests = await withActivity(core, task, async (activity) => {
    await useGraph(activity, task, () => {});
    return hits.map(({ ref }) => digestAt(activity.store, ref));
  });
  const distinct = [...new Map(digests.flatMap((digest) => (digest ? [[digest.id, digest]] : []))).values()];
  const outcomes = await outcomesOf(core.workspace.settings, distinct);
  return digests.map((digest) => outcomes[distinct.findIndex(({ id }) => id === digest?.id)] ?? null);
}
