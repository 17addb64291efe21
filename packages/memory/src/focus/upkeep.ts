import type { Core } from "../core.js";
import { keepGraphCurrent } from "../graph/upkeep.js";
import type { TaskOptions } from "../refresh/options.js";
import type { RefreshResult } from "../schemas/refresh.js";

import { updateWiki } from "../wiki/update.js";

export async function upkeep(core: Core, options: TaskOptions): Promise<RefreshResult> {
  const result = await core.write("quick", options, true);
  // The process that holds the lock goes on to do this.
  if (result.status === "busy") return result;
  await keepGraphCurrent(core);
  await updateWiki(core.workspace);
  return result;
}
