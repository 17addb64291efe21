import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import { keepActivityCurrent } from "../../read/digests/open.js";
import { useGraph } from "./update.js";

/** Links the graph before a question waits for it. It builds a missing activity store only if that is cheap. */
export async function keepGraphCurrent(core: Core, task: TaskOptions): Promise<void> {
  await keepActivityCurrent(core, async (activity) => {
    // A read-only store cannot keep the result, and a process that holds the lock updates the graph itself.
    if (!activity.isReadOnly) await useGraph(activity, task, () => {});
  });
}
