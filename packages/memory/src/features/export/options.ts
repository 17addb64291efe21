import { type OptionsOf, text, toggle } from "@backtrail/schema/options";
import { outputOptions } from "../../core/options/output.js";
import type { TaskOptions } from "../../core/options/task.js";

export const EXPORT_FORMATS = ["md", "html", "json", "jsonl"] as const;

export const exportOptions = {
  format: text("name", "By default that of the output file's ending, else md", EXPORT_FORMATS),
  ...outputOptions,
  noThinking: toggle("Leave thinking out of md or html"),
  noTools: toggle("Leave tool calls and sub-agents out of md or html"),
};
/** Options of `Memory.export`. */
export interface ExportOptions extends TaskOptions, OptionsOf<typeof exportOptions> {}
