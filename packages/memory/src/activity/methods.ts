import type { Core } from "../core.js";
import { printableDeep } from "../parts/text.js";
import type { TaskOptions } from "../refresh/options.js";
import type { FixOptions, ManeuversOptions, RelatedOptions } from "./options.js";
import type { CooccurrenceGraph, FixResult, ManeuversResult, RelatedResult } from "./schemas.js";

/** What goes with what, and what mended what. The first of these calls digests all history, which can take a while. */
export interface ActivityMethods {
  /** The projects that are distinctively worked on in the same days as this one. */
  related(project?: string, options?: RelatedOptions): Promise<RelatedResult>;
  /** A project's maneuvers, such as deploys and migrations; or who runs one, and with which commands. */
  maneuvers(project?: string, options?: ManeuversOptions): Promise<ManeuversResult>;
  /** The whole co-occurrence graph of projects and signals. */
  cooccurrence(options?: TaskOptions): Promise<CooccurrenceGraph>;
  /** Earlier failures with the same error, what changed next, the run that then passed, and whether that held. */
  fix(errorText: string, options?: FixOptions): Promise<FixResult>;
}

export function activityMethods(core: Core): ActivityMethods {
  return {
    related: async (project, options = {}) =>
      printableDeep(await (await import("./related.js")).related(core, project, options)),
    maneuvers: async (project, options = {}) =>
      printableDeep(await (await import("./maneuvers.js")).maneuvers(core, project, options)),
    cooccurrence: async (options = {}) =>
      printableDeep(await (await import("./cooccurrence.js")).wholeGraph(core, options)),
    fix: async (errorText, options = {}) =>
      printableDeep(await (await import("./fix.js")).fix(core, errorText, options)),
  };
}
