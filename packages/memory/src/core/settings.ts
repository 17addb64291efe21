import { join } from "node:path";
import { Archive } from "@backtrail/archive";
import { BacktrailError } from "@backtrail/schema";
import { statOf } from "@backtrail/schema/files";
import {
  type Config,
  dataDirectory,
  type Env,
  type ExclusionTest,
  exclusionsOf,
  homeDirectory,
  loadConfig,
} from "@backtrail/schema/log";
import type { Adapters } from "./adapters/modules.js";
import { loadAdapters } from "./adapters/registry.js";
import { findRoots, type Root } from "./roots.js";

/** Everything that follows from the environment and config.json. */
export interface Settings {
  env: Env;
  home: string;
  config: Config;
  /** Tells this state of config.json from others. */
  stamp: string;
  /** Null when nothing is excluded. */
  isExcluded: ExclusionTest | null;
  adapters: Adapters;
  /** Where the third-party ones come from. */
  adapterModules: readonly string[];
  roots: Root[];
  paths: { data: string; config: string; archive: string; index: string; state: string; lock: string };
  /** Undefined when it is this process's own zone, which is much cheaper to use. */
  timeZone: string | undefined;
}

/** @param modules - Absolute paths of adapters to load beside those that config.json names. */
export async function loadSettings(env: Env, modules: readonly string[] = []): Promise<Settings> {
  const data = dataDirectory(env);
  const stamp = stampOf(join(data, "config.json"));
  const config = await loadConfig(env);
  const home = homeDirectory(env);
  const adapterModules = [...new Set([...(config.adapters ?? []), ...modules])];
  const adapters = await loadAdapters(adapterModules);
  const paths = {
    data,
    config: join(data, "config.json"),
    archive: join(data, "archive"),
    index: join(data, "index", "index.db"),
    state: join(data, "state"),
    lock: join(data, "state", "writer.lock"),
  };
  // The folders of a client whose adapter is gone may stay listed.
  const unknown = Object.keys(config.sources).find(
    (provider) =>
      !adapters.has(provider) &&
      ![...new Archive(paths.archive).sessions()].some((each) => each.provider === provider),
  );
  if (unknown !== undefined) {
    const problem = `"sources" takes ${[...adapters.keys()].join(", ")}, not ${JSON.stringify(unknown)}`;
    throw new BacktrailError(
      "invalid_config",
      `${paths.config} is invalid: ${problem}. Correct the file and try again.`,
    );
  }
  return {
    env,
    home,
    config,
    stamp,
    isExcluded: await exclusionsOf(config.exclude),
    adapters,
    adapterModules,
    roots: await findRoots({ env, home, config, adapters, paths }, { maxAgeMs: Infinity, isReadOnly: true }),
    paths,
    timeZone: timeZoneOf(env),
  };
}

/**
 * The sessions that the environment names as the caller. Clients set a variable each, which an agent that another one
 * started inherits. The MCP server knows better, and says `provider:session` in one that overrides them.
 */
export function callersOf({ adapters, env }: Settings): { provider: string; sessionId: string }[] {
  const [, provider, sessionId = ""] = /^([^:]+):(.*)$/.exec(env.BACKTRAIL_CALLER ?? "") ?? [];
  const callers = provider
    ? [{ provider, sessionId }]
    : [...adapters.values()].map(({ id, sessionVariable }) => ({
        provider: id,
        sessionId: env[sessionVariable] ?? "",
      }));
  return callers.filter((caller) => caller.sessionId);
}

/** The session id of the agent that is calling, if the environment names one. */
export function callerIdOf(settings: Settings): string | undefined {
  return callersOf(settings)[0]?.sessionId;
}

/** Whether config.json has been written, or removed, since these settings were read. */
export function areOutdated({ paths, stamp }: Settings): boolean {
  return stampOf(paths.config) !== stamp;
}

function stampOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

/** `TZ` may also hold a file or a POSIX rule, which only the system can read. Its zone then stands in. */
function timeZoneOf({ TZ }: Env): string | undefined {
  if (!TZ || TZ === process.env.TZ) return undefined;
  try {
    return new Intl.DateTimeFormat("en", { timeZone: TZ.replace(/^:/, "") }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}
