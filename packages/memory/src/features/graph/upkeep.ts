import type { Core } from "../../core/core.js";
import { keepActivityCurrent } from "../../read/digests/open.js";
import { useGraph } from "./update.js";

/** For background upkeep: updates the activity store and the graph if they exist, and builds them if that is cheap. */
export async function keepGraphCurrent(core: Core): Promise<void> {
  await keepActivityCurrent(core, async (activity) => {
    // Whoever holds the lock is doing this, and a copy in memory would serve nobody.
    if (!activity.isReadOnly) await useGraph(activity, {}, () => {});
  });
}
