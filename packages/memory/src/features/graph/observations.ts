import type { Core } from "../../core/core.js";
import { described } from "./queries/excerpt.js";
import type { Observation } from "./schemas.js";
import { withSource } from "./source.js";

/** The observations of our own history, the oldest first. It builds or updates the graph. */
export function observationsOf(
  core: Core,
  filter: { projects?: readonly string[]; types?: readonly string[]; since?: number } = {},
): Promise<Observation[]> {
  return withSource(core, {}, (source) => described(source, source.store.list(filter).reverse()));
}
