import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "@backtrail/schema/files";
import type { Client } from "../client.js";
import type { TranscriptRecord } from "../stream.js";
import { jsonOf, objectOf } from "./fields.js";

export const PLUGIN = "backtrail@backtrail";

/** Empty for a file that cannot be read: the client then goes by its defaults too. */
export function settingsText(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch {
    return "";
  }
}

/** The settings.json of Claude Code or Copilot CLI. Copilot's may start with comments. */
export function settingsOf(root: string): TranscriptRecord {
  return objectOf(jsonOf(settingsText(join(root, "settings.json")).replace(/^\s*\/\/.*$/gm, "")));
}

/** The plugin of a client that enables it in settings.json. */
export function pluginInSettings(provider: string): Client["plugin"] {
  return {
    isInstalled: (root) => objectOf(settingsOf(root).enabledPlugins)[PLUGIN] === true,
    install: `backtrail install ${provider}`,
    activate: "Start a new session",
  };
}
