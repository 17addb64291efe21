import { type OptionsOf, toggle } from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";

export const doctorOptions = {
  deep: toggle("Also unpack the archive, read the whole index and look for forgotten text"),
};
/** Options of `Memory.doctor`. */
export interface DoctorOptions extends TaskOptions, OptionsOf<typeof doctorOptions> {}
