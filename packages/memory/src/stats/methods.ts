import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type StatsMethods = { [key in never]: never };

export function statsMethods(_core: Core): StatsMethods {
  return {};
}
