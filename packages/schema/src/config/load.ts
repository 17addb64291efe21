import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BacktrailError, messageOf } from "../error.js";
import { decodeText } from "../files/decode.js";
import { dataDirectory, type Env } from "../log/directories.js";
import { isMissing } from "../log/files.js";
import { checkConfig } from "./check.js";
import { expandPath, resolveExclusions } from "./paths.js";
import { type Config, type ConfigFile, SETTINGS, withDefaults } from "./settings.js";

/**
 * Reads `config.json` in the data folder, or gives the defaults when there is none. It never writes.
 *
 * @throws `BacktrailError`: `invalid_config` naming the file, the key and the cause, or `newer_format`.
 */
export async function loadConfig(env: Env): Promise<Config> {
  const folder = dataDirectory(env);
  const config = withDefaults(SETTINGS, readConfigFile(join(folder, "config.json")));
  const absolute = (paths: string | string[]) =>
    [paths].flat().map((path) => resolve(folder, expandPath(path, env)));
  return {
    ...config,
    sources: Object.fromEntries(
      Object.entries(config.sources).map(([provider, paths]) => [provider, absolute(paths)]),
    ),
    ...(config.adapters && { adapters: absolute(config.adapters) }),
    exclude: resolveExclusions(config, env),
  };
}

function readConfigFile(file: string): ConfigFile {
  let text: string;
  try {
    text = decodeText(readFileSync(file));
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
