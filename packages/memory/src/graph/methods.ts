import type { Core } from "../core.js";
import type { ImportResult } from "../import/schemas.js";
import { printableDeep } from "../parts/text.js";
import type {
  GraphFileOptions,
  GraphNeighborsOptions,
  GraphOptions,
  GraphQueryOptions,
  GraphSearchOptions,
  GraphTimelineOptions,
  ImportClaudeMemOptions,
  WhyOptions,
} from "./options.js";
import type {
  GraphFileResult,
  GraphNeighborsResult,
  GraphPlaybookResult,
  GraphRebuildResult,
  GraphSearchResult,
  GraphTimelineResult,
  WhyResult,
} from "./schemas.js";
import type { Source } from "./source.js";

/** The methods of `Memory` that use the causal graph. The first call builds it, and later ones bring it up to date. */
export interface GraphMethods {
  /**
   * The turns behind a change, each with its prompt, what came before and after, and whether it held.
   *
   * @param target - A path, `path:line`, a commit, a ref, or the id of a session or an observation.
   */
  why(target: string, options?: WhyOptions): Promise<WhyResult>;
  /** Finds observations in all projects. With no query it lists the newest. */
  graphSearch(query?: string, options?: GraphSearchOptions): Promise<GraphSearchResult>;
  /**
   * The nodes one or two edges away from another, the most telling first.
   *
   * @param target - An observation's id, a ref, a commit, a session or a file.
   */
  graphNeighbors(target: string, options?: GraphNeighborsOptions): Promise<GraphNeighborsResult>;
  /** A project's sessions with their observations, the oldest first. */
  graphTimeline(project: string, options?: GraphTimelineOptions): Promise<GraphTimelineResult>;
  /** The observations that read or changed a file, in each project that has one of this name. */
  graphFile(path: string, options?: GraphFileOptions): Promise<GraphFileResult>;
  /** The runs of a playbook: the observations that carry its `playbook_id`. */
  graphPlaybook(playbookId: string, options?: GraphQueryOptions): Promise<GraphPlaybookResult>;
  /** Builds the graph anew, and counts it. */
  graphRebuild(options?: GraphOptions): Promise<GraphRebuildResult>;
  /**
   * Keeps a claude-mem database's observations, summaries and prompts as events. A second run adds only what is new.
   *
   * @param path - The database or its folder. Default: where claude-mem keeps it.
   */
  importClaudeMem(path?: string, options?: ImportClaudeMemOptions): Promise<ImportResult>;
}

export function graphMethods(core: Core): GraphMethods {
  type Query<Options, Result> = (source: Source, operand: string, options: Options) => Result;
  function asking<Options extends GraphOptions, Result>(load: () => Promise<Query<Options, Result>>) {
    return async (operand = "", options = {} as Options) => {
      const [{ withSource }, query] = await Promise.all([import("./source.js"), load()]);
      return printableDeep(await withSource(core, options, (source) => query(source, operand, options)));
    };
  }
  return {
    why: async (target, options = {}) =>
      printableDeep(await (await import("./why/why.js")).why(core, target, options)),
    graphSearch: asking(async () => (await import("./queries/search.js")).graphSearch),
    graphNeighbors: asking(async () => (await import("./queries/neighbors.js")).graphNeighbors),
    graphTimeline: asking(async () => (await import("./queries/history.js")).graphTimeline),
    graphFile: asking(async () => (await import("./queries/history.js")).graphFile),
    graphPlaybook: asking(async () => (await import("./queries/history.js")).graphPlaybook),
    graphRebuild: async (options = {}) =>
      printableDeep(await (await import("./queries/rebuild.js")).graphRebuild(core, options)),
    importClaudeMem: async (path, options = {}) =>
      printableDeep(await (await import("./claude-mem/import.js")).importClaudeMem(core, path, options)),
  };
}
