import type { Core } from "../core.js";
import type { ImportGitOptions } from "./git.js";
import type { LogOptions } from "./log.js";
import type { ImportOptions } from "./run.js";
import type { ImportResult, LogResult } from "./schemas.js";

/**
 * The methods of `Memory` that add events. What they add can be found after the next refresh.
 * An import that has to know the history's sessions refreshes first. Importing twice adds nothing.
 */
export interface ImportMethods {
  /** Appends one event, or one for each of `lines`, and fills in what is missing. */
  log(options: LogOptions): Promise<LogResult>;
  /** Imports commits: of a repository, of those in a folder, or of every repository that a session ran in. */
  importGit(path?: string, options?: ImportGitOptions): Promise<ImportResult>;
  /** Imports Claude Code's memory files, CLAUDE.md and AGENTS.md, once for each version of their text. */
  importMemories(path?: string, options?: ImportOptions): Promise<ImportResult>;
  /** Imports the prompt history of Claude Code and Codex, which outlives their transcripts. */
  importPrompts(path?: string, options?: ImportOptions): Promise<ImportResult>;
  /** Imports Session Cartographer's main log and side logs, from their folder or from one file. */
  importCartographer(path?: string, options?: ImportOptions): Promise<ImportResult>;
}

export function importMethods(core: Core): ImportMethods {
  return {
    log: async (options) => (await import("./log.js")).log(core.workspace, options),
    importGit: async (path, options = {}) => (await import("./git.js")).importGit(core, path, options),
    importMemories: async (path, options = {}) =>
      (await import("./memories.js")).importMemories(core, path, options),
    importPrompts: async (path, options = {}) =>
      (await import("./prompts.js")).importPrompts(core, path, options),
    importCartographer: async (path, options = {}) =>
      (await import("./cartographer.js")).importCartographer(core, path, options),
  };
}
