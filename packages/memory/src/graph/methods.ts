import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type GraphMethods = { [key in never]: never };

export function graphMethods(_core: Core): GraphMethods {
  return {};
}
