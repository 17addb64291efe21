import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type WikiMethods = { [key in never]: never };

export function wikiMethods(_core: Core): WikiMethods {
  return {};
}
