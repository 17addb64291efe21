import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { RefreshResult } from "../../core/refresh-schemas.js";
import { keepGraphCurrent } from "../graph/upkeep.js";

import { updateWiki } from "../wiki/update.js";

export async function upkeep(core: Core, options: TaskOptions): Promise<RefreshResult> {
  const result = await core.write("quick", options, true);
  // The process that holds the lock goes on to do this.
  if (result.status === "busy") return result;
  await keepGraphCurrent(core);
  await updateWiki(core.workspace);
  return result;
}
