import type { Core } from "../core.js";

/** Methods of `Memory`. */
export type CustodyMethods = { [key in never]: never };

export function custodyMethods(_core: Core): CustodyMethods {
  return {};
}
