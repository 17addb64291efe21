import type { Core } from "../../core/core.js";
import { keepActivityCurrent } from "../../read/digests/open.js";
import { useGraph } from "./update.js";

/** For background upkeep: updates the activity store and the graph if they exist, and builds them if that is cheap. */
export async function keepGraphCurrent(core: Core): Promise<void> {
  await keepActivityCurrent(core, async (activity) => {
    // A read-only store cannot keep the result, and a process that holds the lock updates the graph itself.
    if (!activity.isReadOnly) await useGraph(activity, {}, () => {});
  });
}
