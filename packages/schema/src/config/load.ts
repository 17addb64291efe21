import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BacktrailError, messageOf } from "../error.js";
import { dataDirectory, type Env, expandHome } from "../log/directories.js";
import { isMissing } from "../log/files.js";
import { checkConfig } from "./check.js";
import type { ConfigFile } from "./schema.js";

/** The user's settings, with defaults filled in and `~` expanded. */
export interface Config {
  /** Keys that this release does not know are kept. */
  [key: string]: unknown;
  /** The version of the file's format. */
  version?: 1;
  /** Absolute client folders by provider. A provider that is listed reads these only; `[]` turns it off. */
  sources: Record<string, string[]>;
  /** Absolute paths of modules that each add a client. Absent when the file names none. */
  adapters?: string[];
  /** Globs for what is neither archived nor indexed. */
  exclude: { directories: string[]; projects: string[] };
  /** The project names that each alias stands for. */
  aliases: Record<string, string[]>;
  /** Regular expressions to mask beside the built-in rules. */
  redaction: { patterns: string[] };
  /** Null keeps history for ever. */
  archive: { maxAgeDays: number | null };
  /** With `commands`, every shell command is an event. */
  events: { commands: boolean };
  /** What an agent is told when a session starts. Each part is off by default. */
  sessionStart: {
    recent: boolean;
    recentItems: number;
    recentHours: number;
    focus: boolean;
    instructions: boolean;
  };
  /** The user's own maneuvers: a regular expression for each name. */
  signals: Record<string, string>;
  /** Checked by the wiki. */
  wiki: Record<string, unknown>;
  /** Checked by the code that embeds. */
  embedder: Record<string, unknown> | null;
}

/**
 * Reads `config.json` in the data folder, or gives the defaults when there is none. It never writes.
 *
 * @throws `BacktrailError`: `invalid_config` naming the file, the key and the cause, or `newer_format`.
 */
export async function loadConfig(env: Env): Promise<Config> {
  const folder = dataDirectory(env);
  const given = readConfigFile(join(folder, "config.json"));
  const sources = Object.entries(given.sources ?? {}).map(([provider, paths]): [string, string[]] => [
    provider,
    [paths].flat().map((path) => resolve(folder, expandHome(path, env))),
  ]);
  const globs = (list: string[] = []) => list.map((glob) => expandHome(glob, env));
  return {
    ...given,
    sources: Object.fromEntries(sources),
    ...(given.adapters && { adapters: given.adapters.map((path) => resolve(folder, expandHome(path, env))) }),
    exclude: { directories: globs(given.exclude?.directories), projects: globs(given.exclude?.projects) },
    aliases: given.aliases ?? {},
    redaction: { patterns: given.redaction?.patterns ?? [] },
    archive: { maxAgeDays: given.archive?.maxAgeDays ?? null },
    events: { commands: given.events?.commands ?? false },
    sessionStart: {
      recent: false,
      recentItems: 10,
      recentHours: 24,
      focus: false,
      instructions: false,
      ...given.sessionStart,
    },
    signals: given.signals ?? {},
    wiki: given.wiki ?? {},
    embedder: given.embedder ?? null,
  };
}

function readConfigFile(file: string): ConfigFile {
  let text: string;
  try {
    const bytes = readFileSync(file);
    // Windows PowerShell's `>` writes UTF-16.
    const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
    // Read as UTF-8, an old editor's accent would make an exclusion match nothing.
    text = bytes.toString(isUtf16 ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1");
  } catch (error) {
    if (isMissing(error)) return {};
    throw new BacktrailError(
      "invalid_config",
      `${file} cannot be read (${messageOf(error)}). Make it a readable file, or remove it.`,
      { cause: error },
    );
  }
  return checkConfig(text, file);
}
