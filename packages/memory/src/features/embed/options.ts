import { list, type OptionsOf, time, toggle } from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";

export const embedOptions = {
  since: time("Only history from this time on, now and in later upkeep"),
  project: list("name", "Only this project, by name, id or alias, now and in later upkeep"),
  reset: toggle("Discard the stored vectors first, as after a change of model"),
};
/** Options of `Memory.embed`. */
export interface EmbedOptions extends TaskOptions, OptionsOf<typeof embedOptions> {}
