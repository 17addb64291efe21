import { hintsOptions } from "../features/recall/options.js";
import { operation } from "./operation.js";

/** A family of its own, so that a hook can load it alone. */
export const hints = {
  /**
   * What history has to say on a prompt or a failed command, for a hook. It reads the index as it stands, and never
   * refreshes, repairs or waits for a lock.
   */
  hints: operation(async () => (await import("../features/recall/live.js")).hints, {
    effect: "peeks",
    options: hintsOptions,
    found: (result) => result.hints.length,
  }),
};
