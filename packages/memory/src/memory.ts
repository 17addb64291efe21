import { accessSync, constants, existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Env } from "@backtrail/schema/log";
import { checkOptions, type OptionsOf, other, toggle } from "@backtrail/schema/options";
import type { Audience, Core } from "./core/core.js";
import type { TaskOptions } from "./core/options/task.js";
import type { RefreshResult } from "./core/refresh-schemas.js";
import { findRoots, hasPatterns, missingSources } from "./core/roots.js";
import { areOutdated, loadSettings } from "./core/settings.js";
import type { Depth } from "./core/workspace.js";
import { Workspace } from "./core/workspace.js";
import type { FocusOptions } from "./features/focus/options.js";
import type { Focus, Standup } from "./features/focus/schemas.js";
import { type Look, startLook } from "./ingest/refresh/look.js";
import { refresh } from "./ingest/refresh/refresh.js";
import { REFRESH_STEPS } from "./operations/assembly.js";
import { type Call, dispatcherOf, type Reply } from "./operations/dispatch.js";
import type { MethodOf, Operation } from "./operations/operation.js";
import { OPERATIONS, type OperationName, type Operations } from "./operations/table.js";
import type { ContextOptions } from "./read/context/options.js";
import type { ContextResult, TurnDetail } from "./read/context/schemas.js";
import type { EventsOptions } from "./read/events/options.js";
import type { TimelineEvent } from "./read/events/schemas.js";
import type { SessionsOptions } from "./read/sessions/options.js";
import type { SessionInfo } from "./read/sessions/schemas.js";

/** How often a reading command follows a pattern under `sources` that leads through many folders. */
const WIDE_PATTERN_MS = 60 * 60_000;

const memoryOptions = {
  /** Says where the home, the data folder and the clients' folders are. Default: `process.env`. */
  env: other<Env>("The environment", "an object", (env) => Object(env) === env && !Array.isArray(env)),
  /** Write nothing: index in memory, and read text from the clients' own files. */
  ephemeral: toggle("Write nothing"),
  /** It will answer many searches, as in a server, so search by meaning keeps far more vectors in memory. */
  longLived: toggle("Keep vectors in memory"),
  /** Paths of modules whose default export is a `TranscriptAdapter`, loaded beside those that config.json names. */
  adapters: other<readonly string[]>(
    "Third-party adapters",
    "a list of paths of modules (which worker threads load too)",
    (paths) => Array.isArray(paths) && paths.every((path) => typeof path === "string" && path !== ""),
  ),
};
/** Options of {@link openMemory}. */
export interface MemoryOptions extends OptionsOf<typeof memoryOptions> {}

type Methods = { [Name in keyof Operations]: MethodOf<Operations[Name]> };

/**
 * The history of one user's coding agents. Each CLI command is one method, and prints what it returns.
 * A method refuses an unknown option or a value of the wrong type before it does anything, and no text that it
 * returns holds a terminal escape. Failures are `BacktrailError`s, whose `code` is for programs and whose message
 * names cause and remedy.
 */
export interface Memory extends Omit<Methods, "sessions" | "context" | "events" | "focus"> {
  /** The stand-up: the sessions that are live, and a period's commits, pull requests and decisions. Without a project, those of all. */
  focus(project: string | undefined, options: FocusOptions & { all: true }): Promise<Standup>;
  /** Where work on a project stopped, and what is still open. The project is a name, an id or an alias, and by default that of `cwd`. */
  focus(project?: string, options?: FocusOptions): Promise<Focus>;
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
  /** Yields the latest events (10 unless `limit` says), oldest first, and then each new one, until `signal` aborts. It refreshes every second. */
  events(options: EventsOptions & { follow: true }): AsyncIterable<TimelineEvent>;
  /** Lists what hooks, notes and imports logged and what transcripts show, each once, newest first. */
  events(options?: EventsOptions & { follow?: false }): Promise<TimelineEvent[]>;
  /** Calls an operation by name, for a front end. It can refresh first, and gives the result's text and warnings too. */
  perform(call: Call): Promise<Reply>;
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
export async function openMemory(options: MemoryOptions = {}): Promise<Memory> {
  checkOptions("openMemory", memoryOptions, options);
  const { env = process.env, ephemeral = false, longLived = false, adapters = [] } = options;
  const modules = adapters.map((path) => resolve(path));
  const workspace = new Workspace(await loadSettings({ ...env }, modules), ephemeral, REFRESH_STEPS);
  workspace.isLongLived = longLived;
  let writing: Promise<unknown> = Promise.resolve();

  function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const done = writing.then(task);
    writing = done.catch(() => {});
    return done;
  }

  /** A memory may stay open for days, as in a server, and an exclusion must hold from the next call. */
  async function reloadSettings(): Promise<void> {
    if (areOutdated(workspace.settings)) workspace.adopt(await loadSettings(workspace.settings.env, modules));
  }

  /** A folder that matches a pattern under `sources` can appear at any time. */
  async function followPatterns(depth: Depth): Promise<void> {
    const { settings } = workspace;
    const maxAgeMs = depth === "quick" ? WIDE_PATTERN_MS : 0;
    const roots = await findRoots(settings, { maxAgeMs, isReadOnly: workspace.isInMemory });
    if (JSON.stringify(roots) !== JSON.stringify(settings.roots)) workspace.adopt({ ...settings, roots });
  }

  function write(
    depth: Depth,
    options: TaskOptions = {},
    audience?: Audience,
    look?: Look,
  ): Promise<RefreshResult> {
    return inTurn(async () => {
      await reloadSettings();
      if (hasPatterns(workspace.settings)) await followPatterns(depth);
      const result = await refresh(workspace, depth, options, look);
      const mayTell = audience && workspace.settings.isExcluded && /^(?:fresh|updated)$/.test(result.status);
      const notices = mayTell
        ? (await import("./ingest/refresh/exclusion-notice.js")).exclusionNotice(workspace, audience)
        : [];
      // Scanning is worth a notice only to those who did not ask for it.
      workspace.status = ephemeral ? "updated" : result.status;
      return { ...result, warnings: [...missingSources(workspace.settings), ...result.warnings, ...notices] };
    });
  }

  const refreshBeside: Core["refreshBeside"] = async (meanwhile, options, audience) => {
    let look: Look | undefined;
    try {
      look = startLook(workspace) ?? undefined;
    } catch {
      // The refresh meets the same fault, and repairs or reports it.
    }
    if (look?.thread) await meanwhile();
    return write("quick", options, audience, look);
  };

  /** Where no index can ever be made, reading means scanning. */
  async function readable(): Promise<Workspace> {
    const { index } = workspace.settings.paths;
    if (workspace.status === null && !existsSync(index) && !canCreate(index)) await write("quick");
    return workspace;
  }

  const dispatch = dispatcherOf({ workspace, readable, write, refreshBeside, inTurn });
  const perform: typeof dispatch = async (call) => {
    if (areOutdated(workspace.settings)) await inTurn(reloadSettings);
    return dispatch(call);
  };

  function methodOf(operation: OperationName) {
    const { length } = (OPERATIONS[operation] as Operation).operands ?? [];
    return async (...args: unknown[]) => {
      const options = args[length] as object | undefined;
      return (await perform({ operation, operands: args.toSpliced(length, 1), options })).value;
    };
  }
  async function* follow(options: EventsOptions) {
    yield* (await methodOf("events")(options)) as AsyncIterable<TimelineEvent>;
  }

  return {
    ...Object.fromEntries((Object.keys(OPERATIONS) as OperationName[]).map((name) => [name, methodOf(name)])),
    events: (options?: EventsOptions & { follow?: boolean }) =>
      options?.follow === true ? follow(options) : methodOf("events")(options),
    perform,
    async close() {
      await writing;
      workspace.close();
    },
  } as Memory;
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
