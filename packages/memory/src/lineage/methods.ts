import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type LineageMethods = { [key in never]: never };

export function lineageMethods(_core: Core): LineageMethods {
  return {};
}
