import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type FocusMethods = { [key in never]: never };

export function focusMethods(_core: Core): FocusMethods {
  return {};
}
