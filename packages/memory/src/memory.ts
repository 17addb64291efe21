import { accessSync, constants, existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { BacktrailError, parseWikiRef } from "@backtrail/schema";
import type { Env } from "@backtrail/schema/log";
import { type ActivityMethods, activityMethods } from "./activity/methods.js";
import { type BrowseMethods, browseMethods } from "./browse/methods.js";
import { type ContextOptions, openContext } from "./context/context.js";
import type { Core } from "./core.js";
import { type CustodyMethods, custodyMethods } from "./custody/methods.js";
import type { EvalOptions } from "./eval/evaluate.js";
import { type EventsMethods, eventsMethods } from "./events/methods.js";
import { type ExportMethods, exportMethods } from "./export/methods.js";
import { type FocusMethods, focusMethods } from "./focus/methods.js";
import { type GraphMethods, graphMethods } from "./graph/methods.js";
import { type ImportMethods, importMethods } from "./import/methods.js";
import { type LineageMethods, lineageMethods } from "./lineage/methods.js";
import { printableDeep } from "./parts/text.js";
import type { TaskOptions } from "./refresh/options.js";
import { type Depth, refresh } from "./refresh/refresh.js";
import { indexStats } from "./refresh/stats.js";
import { type RestoreMethods, restoreMethods } from "./restore/methods.js";
import type { ContextResult, TurnDetail } from "./schemas/context.js";
import type { EmbedResult } from "./schemas/embed.js";
import type { EvalResult } from "./schemas/eval.js";
import type { IndexResult, IndexStats, RebuildResult, RefreshResult } from "./schemas/refresh.js";
import type { SearchResult } from "./schemas/search.js";
import type { SessionInfo } from "./schemas/sessions.js";
import { annotate } from "./search/annotate.js";
import type { SearchOptions } from "./search/options.js";
import { search } from "./search/search.js";
import type { EmbedOptions } from "./semantic/embed.js";
import { listSessions, type SessionsOptions } from "./sessions/sessions.js";
import { loadSettings, missingSources } from "./settings.js";
import { type StatsMethods, statsMethods } from "./stats/methods.js";
import { type WikiMethods, wikiMethods } from "./wiki/methods.js";
import { pageAsEvent } from "./wiki/page-event.js";
import { Workspace } from "./workspace.js";

/** Options of {@link openMemory}. */
export interface MemoryOptions {
  /** Says where the home, the data folder and the clients' folders are. Default: `process.env`. */
  env?: Env;
  /** Write nothing: index in memory, and read text from the clients' own files. */
  ephemeral?: boolean;
  /** Paths of modules whose default export is a `TranscriptAdapter`, loaded beside those that config.json names. */
  adapters?: readonly string[];
}

/**
 * The history of one user's coding agents. Each CLI command is one method, and prints what it returns.
 * No text that it returns holds a terminal escape. Failures are `BacktrailError`s, whose `code` is for programs and whose message names cause and remedy.
 */
export interface Memory
  extends EventsMethods,
    FocusMethods,
    ImportMethods,
    StatsMethods,
    ActivityMethods,
    GraphMethods,
    LineageMethods,
    ExportMethods,
    RestoreMethods,
    CustodyMethods,
    BrowseMethods,
    WikiMethods {
  /** Archives and indexes what is new, newest sessions first. It never waits for another writer. */
  refresh(options?: TaskOptions): Promise<RefreshResult>;
  /** Finds the places that best match a query. Any string is one. */
  search(query: string, options?: SearchOptions): Promise<SearchResult>;
  /** The newest session of a directory, or null. */
  sessions(options: SessionsOptions & { current: true }): Promise<SessionInfo | null>;
  /** Lists sessions, the most recently written first. `cwd` includes subfolders. */
  sessions(options?: SessionsOptions & { current?: false }): Promise<SessionInfo[]>;
  /** Lists sessions, or with `current` returns the newest one of a directory. */
  sessions(options: SessionsOptions): Promise<SessionInfo[] | SessionInfo | null>;
  /** Opens one turn. */
  context(target: string, options: ContextOptions & { turn: number }): Promise<TurnDetail>;
  /**
   * Opens a session, a sub-agent, a turn, an event or a wiki page. The page comes as an event of type `wiki_page`,
   * with its `page`, `line`, `markdown` and `refs`.
   *
   * @param target - A session id, a unique start of one, a ref or a `claude-history://` link.
   */
  context(target: string, options?: ContextOptions): Promise<ContextResult>;
  /** A refresh that looks at every source and archive file, and waits up to two minutes for another writer. */
  index(options?: TaskOptions): Promise<IndexResult>;
  /** How much is indexed, and what was left out. */
  indexStats(): Promise<IndexStats>;
  /** Builds the index anew, from the archive and then from the clients' files. */
  indexRebuild(options?: TaskOptions): Promise<RebuildResult>;
  /** Sends text that has no vector yet to the embedder that config.json names. */
  embed(options?: EmbedOptions): Promise<EmbedResult>;
  /** Scores the labelled queries of a file, or of a folder of files, against this history. */
  eval(path: string, options?: EvalOptions): Promise<EvalResult>;
  /** Waits for a running refresh, and releases the index. */
  close(): Promise<void>;
}

/**
 * Opens the data folder. It reads config.json, loads any third-party adapters, and does nothing else: call `refresh` to take in new history.
 *
 * @example
 * const memory = await openMemory();
 * await memory.refresh();
 * const found = await memory.search("stale lockfile", { project: "shop-api" });
 * await memory.close();
 */
export async function openMemory({
  env = process.env,
  ephemeral = false,
  adapters = [],
}: MemoryOptions = {}): Promise<Memory> {
  if (!Array.isArray(adapters) || !adapters.every((path) => typeof path === "string" && path !== ""))
    throw new BacktrailError(
      "invalid_argument",
      "adapters must be a list of paths of modules, since worker threads load them too.",
    );
  const workspace = new Workspace(
    await loadSettings(
      { ...env },
      adapters.map((path) => resolve(path)),
    ),
    ephemeral,
  );
  let writing: Promise<unknown> = Promise.resolve();

  function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const done = writing.then(task);
    writing = done.catch(() => {});
    return done;
  }

  function write(depth: Depth, options: TaskOptions = {}): Promise<RefreshResult> {
    return inTurn(async () => {
      const result = await refresh(workspace, depth, options);
      // Scanning is worth a notice only to those who did not ask for it.
      workspace.status = ephemeral ? "updated" : result.status;
      return { ...result, warnings: [...missingSources(workspace.settings), ...result.warnings] };
    });
  }

  /** Where no index can ever be made, reading means scanning. */
  async function readable(): Promise<Workspace> {
    const { index } = workspace.settings.paths;
    if (workspace.status === null && !existsSync(index) && !canCreate(index)) await write("quick");
    return workspace;
  }

  async function sessions(options: SessionsOptions = {}): Promise<SessionInfo[] | SessionInfo | null> {
    const found = printableDeep((await readable()).read((view) => listSessions(view, options)));
    return options.current ? (found[0] ?? null) : found;
  }
  const context = async (target: string, options: ContextOptions = {}) =>
    typeof target === "string" && parseWikiRef(target)
      ? pageAsEvent(await wikiMethods(core).wikiShow(target))
      : printableDeep((await readable()).read((view) => openContext(view, target, options)));
  const stats = async () => (await readable()).read((view) => indexStats(view, workspace.isInMemory));

  const core: Core = { workspace, readable, write, inTurn };

  return {
    ...eventsMethods(core),
    ...focusMethods(core),
    ...importMethods(core),
    ...statsMethods(core),
    ...activityMethods(core),
    ...graphMethods(core),
    ...lineageMethods(core),
    ...exportMethods(core),
    ...restoreMethods(core),
    ...custodyMethods(core),
    ...wikiMethods(core),
    ...browseMethods(core),
    refresh: (options) => write("quick", options),
    search: async (query, options = {}) =>
      printableDeep(await annotate(core, await search(await readable(), query, options), options)),
    sessions: sessions as Memory["sessions"],
    context: context as Memory["context"],
    async index(options) {
      const result = await write("thorough", options);
      return { ...(await stats()), refresh: result };
    },
    indexStats: stats,
    async indexRebuild(options) {
      const { warnings } = await write("rebuild", options);
      return { status: "rebuilt", stats: await stats(), warnings };
    },
    embed: async (options = {}) => (await import("./semantic/embed.js")).embed(workspace, options),
    eval: async (path, options = {}) =>
      (await import("./eval/evaluate.js")).evaluate(await readable(), path, options),
    async close() {
      await writing;
      workspace.close();
    },
  };
}

function canCreate(path: string): boolean {
  let folder = dirname(path);
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
