import type { Core } from "../core.js";
import type { Time } from "../options/check.js";
import { printableDeep } from "../parts/text.js";
import type { Workspace } from "../workspace.js";
import type {
  EphemerisImport,
  WikiAnswer,
  WikiApplyResult,
  WikiBuildResult,
  WikiCheckResult,
  WikiDigest,
  WikiInstructions,
  WikiPage,
  WikiPages,
  WikiPending,
} from "./schemas.js";

/** Options of the methods that write the wiki. */
export interface WikiWriteOptions {
  /** Report what would change, and write nothing. */
  dryRun?: boolean;
}

/** Options of `Memory.wikiPending`. */
export interface WikiPendingOptions {
  /** Only this session, even if it is out of scope or is the caller's own. */
  session?: string;
  /** Only what was active or changed from this time on. */
  since?: Time;
  /** Markdown files or folders to list, in place of sessions and the configured sources. */
  paths?: string | readonly string[];
  /** The most units. Default: all. */
  limit?: number;
}

/** Options of `Memory.wikiRead`. */
export interface WikiReadOptions {
  /** Counted from 1. */
  page?: number;
  /** Also what has been ingested. */
  all?: boolean;
}

/** Options of `Memory.wikiQuery`. */
export interface WikiQueryOptions {
  /** The most passages. Default: 5. */
  limit?: number;
}

/** The methods of `Memory` for its wiki. An ephemeral memory without one builds it in memory, at the first call. */
export interface WikiMethods {
  /** Writes the pages that can be quoted and counted from history. It reads only what has changed since the last time. */
  wikiBuild(options?: WikiWriteOptions): Promise<WikiBuildResult>;
  /** Lists the pages. */
  wikiPages(): Promise<WikiPages>;
  /** Opens a page by its path, its title or the ref of a search hit. */
  wikiShow(page: string): Promise<WikiPage>;
  /** Finds the passages that answer a question, or says that none does. */
  wikiQuery(question: string, options?: WikiQueryOptions): Promise<WikiAnswer>;
  /** Finds dead links, citations that do not resolve, uncited claims and open conflicts. */
  wikiCheck(): Promise<WikiCheckResult>;
  /** Lists the sessions and documents that no agent has ingested as they stand. */
  wikiPending(options?: WikiPendingOptions): Promise<WikiPending>;
  /** One page of what is new in a unit, with a ref for each entry. */
  wikiRead(unit: string, options?: WikiReadOptions): Promise<WikiDigest>;
  /** What an agent should record, and in which format. */
  wikiInstructions(): Promise<WikiInstructions>;
  /**
   * Checks page operations, and then writes all of their pages and the unit's cursor, or nothing.
   *
   * @param batch - `{unit, cursor, operations}`, or that as JSON text.
   */
  wikiApply(batch: unknown, options?: WikiWriteOptions): Promise<WikiApplyResult>;
  /** Copies the pages, sources and instructions of ephemeris, from its folder or its config file. */
  importEphemeris(path?: string, options?: WikiWriteOptions): Promise<EphemerisImport>;
}

export function wikiMethods(core: Core): WikiMethods {
  const run = async <Module, Result>(
    loading: Promise<Module>,
    call: (module: Module, workspace: Workspace) => Promise<Result>,
  ) => printableDeep(await call(await loading, await core.readable()));
  return {
    wikiBuild: (options = {}) => run(import("./build.js"), ({ build }, at) => build(at, options)),
    wikiPages: () => run(import("./pages.js"), ({ listPages }, at) => listPages(at)),
    wikiShow: (page) => run(import("./pages.js"), ({ showPage }, at) => showPage(at, page)),
    wikiQuery: (question, options = {}) =>
      run(import("./pages.js"), ({ query }, at) => query(at, question, options)),
    wikiCheck: () => run(import("./check.js"), ({ check }, at) => check(at)),
    wikiPending: (options = {}) => run(import("./pending.js"), ({ pending }, at) => pending(at, options)),
    wikiRead: (unit, options = {}) => run(import("./read.js"), ({ read }, at) => read(at, unit, options)),
    wikiInstructions: () => run(import("./pages.js"), ({ instructions }, at) => instructions(at)),
    wikiApply: (batch, options = {}) =>
      run(import("./apply.js"), ({ apply }, at) => apply(at, batch, options)),
    importEphemeris: (path, options = {}) =>
      run(import("./ephemeris.js"), ({ importEphemeris }, at) => importEphemeris(at, path, options)),
  };
}
