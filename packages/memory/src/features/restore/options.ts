import { type OptionsOf, text } from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";

export const restoreOptions = {
  cwd: text("dir", "Go on in this directory (default: the one that it ran in)"),
};
/** Options of `Memory.restore`. */
export interface RestoreOptions extends TaskOptions, OptionsOf<typeof restoreOptions> {}
