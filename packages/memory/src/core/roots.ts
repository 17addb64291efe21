import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { rootsOf } from "@backtrail/adapters";
import { distinctBy } from "@backtrail/ranking";
import { realPathOf } from "@backtrail/schema/files";
import { type Config, type Env, foldersMatching, type MatchCache } from "@backtrail/schema/log";
import type { Adapters } from "./adapters/modules.js";

/** A folder that is watched for history. */
export interface Root {
  /** Null for Backtrail's own event logs. */
  provider: string | null;
  path: string;
}

type PatternOptions = Omit<MatchCache, "file">;
interface Setup {
  env: Env;
  home: string;
  config: Config;
  adapters: Adapters;
  paths: { data: string; config: string; index: string };
}

/** A folder that exists is meant as it is written, whatever its name holds. */
const isPattern = (source: string) => /[*?[{]/.test(source) && !existsSync(source);

/** Whether the roots can change while config.json stays as it is. */
export const hasPatterns = ({ config }: Setup) => Object.values(config.sources).flat().some(isPattern);

/** Each client's folders: those under `sources`, each by the first of its names, else its usual ones. */
export async function findRoots(setup: Setup, options: PatternOptions): Promise<Root[]> {
  const { env, home, config, adapters, paths } = setup;
  const roots: Root[] = [];
  for (const [provider, adapter] of adapters) {
    const sources = config.sources[provider];
    const folders = sources
      ? distinctBy(
          (await Promise.all(sources.map((source) => foldersOf(source, setup, options)))).flat(),
          realPathOf,
        )
      : rootsOf(adapter, env, home).map((root) => resolve(root));
    for (const path of folders) roots.push({ provider, path });
  }
  return [...roots, { provider: null, path: join(paths.data, "events") }];
}

async function foldersOf(source: string, { paths }: Setup, options: PatternOptions): Promise<string[]> {
  if (!isPattern(source)) return [source];
  const file = join(dirname(paths.index), "sources.json");
  return foldersMatching(source, { file, ...options });
}

/** A client's usual folder may well be missing, but one that the user named is a typo or an unmounted disk. */
export function missingSources({ config, paths }: Setup): string[] {
  return Object.values(config.sources)
    .flat()
    .filter((source) => !existsSync(source) && !isPattern(source))
    .map((folder) => `${folder} does not exist. ${paths.config} names it under "sources".`);
}

/** Containers come and go, so a pattern without a match is no reason to warn on every command. */
export async function unmatchedSources(setup: Setup): Promise<string[]> {
  const messages: string[] = [];
  for (const source of Object.values(setup.config.sources).flat()) {
    if ((await foldersOf(source, setup, { maxAgeMs: 0, isReadOnly: true })).length === 0)
      messages.push(`${source} matches no folder. ${setup.paths.config} names it under "sources".`);
  }
  return messages;
}
