import { count, type OptionsOf, text, toggle } from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";

export const contextOptions = {
  turn: { ...count("This whole turn, counted from 0"), least: 0 },
  step: count("This step of the turn, by the number that an opened hit gives it"),
  from: { ...count("Start the overview at this turn"), least: 0 },
  agent: text("id", "This sub-agent: its id, a unique start of that, or its name"),
  full: toggle("Leave nothing out, and cut no text"),
};
/** Options of `Memory.context`. They win over what a ref says. */
export interface ContextOptions extends TaskOptions, OptionsOf<typeof contextOptions> {}
