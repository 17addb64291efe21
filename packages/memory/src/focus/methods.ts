import type { Core } from "../core.js";
import { printableDeep } from "../parts/text.js";
import type { TaskOptions } from "../refresh/options.js";
import type { RefreshResult } from "../schemas/refresh.js";
import type { FocusOptions } from "./focus.js";
import type { InvestigateOptions } from "./investigate.js";
import type { Focus, InvestigateResult, SessionStart, WrapupResult } from "./schemas.js";
import type { SessionStartOptions } from "./session-start.js";
import type { WrapupOptions } from "./wrapup.js";

/** Picking work up, and putting it down. */
export interface FocusMethods {
  /**
   * Where work on a project stopped, and what is still open.
   *
   * @param project - A name, an id or an alias. Default: the project of `cwd`.
   */
  focus(project?: string, options?: FocusOptions): Promise<Focus>;
  /** A session's digest. With a `summary`, it also records a wrap-up. */
  wrapup(options?: WrapupOptions): Promise<WrapupResult>;
  /**
   * Recalls diagnoses of similar symptoms. With `cause`, `mechanism` and `disproof` it logs a hypothesis, and
   * with `resolve` and `outcome` it closes one.
   *
   * @throws `BacktrailError`: `invalid_argument` for a hypothesis that lacks one of the three.
   */
  investigate(symptom?: string, options?: InvestigateOptions): Promise<InvestigateResult>;
  /** What an agent is told when a session starts, by the `sessionStart` settings of config.json. */
  sessionStart(options?: SessionStartOptions): Promise<SessionStart>;
  /** What hooks run in the background: a refresh, and then an update of the graphs and the wiki where they exist. */
  upkeep(options?: TaskOptions): Promise<RefreshResult>;
}

export function focusMethods(core: Core): FocusMethods {
  return {
    focus: async (project, options = {}) =>
      printableDeep(await (await import("./focus.js")).focus(core, project, options)),
    wrapup: async (options = {}) => printableDeep(await (await import("./wrapup.js")).wrapup(core, options)),
    investigate: async (symptom = "", options = {}) =>
      printableDeep(await (await import("./investigate.js")).investigate(core, symptom, options)),
    sessionStart: async (options = {}) =>
      printableDeep(await (await import("./session-start.js")).sessionStart(core, options)),
    upkeep: async (options = {}) => (await import("./upkeep.js")).upkeep(core, options),
  };
}
