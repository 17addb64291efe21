import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type ActivityMethods = { [key in never]: never };

export function activityMethods(_core: Core): ActivityMethods {
  return {};
}
