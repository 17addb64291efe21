import type { Option, OptionsOf } from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";
import { searchOptions } from "../../search/options.js";

export const evalOptions = {
  k: {
    kind: "numbers",
    placeholder: "n,...",
    help: "Cut-offs for precision and recall (default: 1,5,10,20)",
  } as Option<number | readonly number[]>,
  mode: searchOptions.mode,
};
/** Options of `Memory.eval`. */
export interface EvalOptions extends TaskOptions, OptionsOf<typeof evalOptions> {}
