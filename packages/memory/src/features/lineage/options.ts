import { type OptionsOf, text } from "@backtrail/schema/options";
import { outputOptions } from "../../core/options/output.js";
import type { TaskOptions } from "../../core/options/task.js";

export const TREE_FORMATS = ["text", "json", "dot", "mermaid", "svg", "png"] as const;

export const treeOptions = {
  format: text("name", "By default that of the output file's ending, else text", TREE_FORMATS),
  ...outputOptions,
};
/** Options of `Memory.tree`. A PNG always goes to a file: by default `tree-<id>.png` in the working directory. */
export interface TreeOptions extends TaskOptions, OptionsOf<typeof treeOptions> {}

export const handoffOptions = outputOptions;
/** Options of `Memory.handoff`. */
export interface HandoffOptions extends TaskOptions, OptionsOf<typeof handoffOptions> {}
