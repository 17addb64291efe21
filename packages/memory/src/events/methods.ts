import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type EventsMethods = { [key in never]: never };

export function eventsMethods(_core: Core): EventsMethods {
  return {};
}
