import type { Core } from "../core.js";
import type { TaskOptions } from "../refresh/options.js";
import type { RefreshResult } from "../schemas/refresh.js";

export async function upkeep(core: Core, options: TaskOptions): Promise<RefreshResult> {
  return core.write("quick", options);
}
