import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type ImportMethods = { [key in never]: never };

export function importMethods(_core: Core): ImportMethods {
  return {};
}
