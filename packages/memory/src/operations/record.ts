// What these add can be found after the next refresh. Importing twice adds nothing.
import type { Core } from "../core/core.js";
import { importGitOptions, importOptions, type LogOptions, logOptions } from "../features/import/options.js";
import type { ImportResult } from "../features/import/schemas.js";
import { importText, logText } from "../features/import/text.js";
import { operation } from "./operation.js";

/** @param noun - What it imports, such as `commit`. */
const importing = (noun: string) =>
  ({
    effect: "writes",
    operands: [{ name: "path", isOptional: true }],
    options: importOptions,
    text: (result: ImportResult) => importText(result, noun),
  }) as const;

export const record = {
  /** Appends one event, or one for each of `lines`, and fills in what is missing. */
  log: operation(
    async () => async (core: Core, options: LogOptions) => {
      const result = await (await import("../features/import/log.js")).log(core, options);
      if (result.events.some(({ type, replaces }) => type === "strike" || replaces !== undefined))
        await (await import("../features/wiki/update.js")).followCorrection(core);
      return result;
    },
    {
      effect: "writes",
      summary: "Add an event, from flags or from JSON lines on standard input",
      examples: [
        'log --type custom_deploy --summary "Shipped 1.2"',
        'log --type rule --summary "Never edit a released migration"',
        "log --strike rule-3f9c0a1b7d42",
        "log < events.jsonl",
      ],
      options: logOptions,
      text: logText,
      warnings: ({ rejected }) =>
        rejected.map(({ line, reason }) => `Line ${line} was not logged. ${reason}`),
      hasFailed: ({ rejected }) => rejected.length > 0,
    },
  ),
  /** Imports commits: of a repository, of those in a folder, of the current one, or else of every repository that a session ran in. */
  importGit: operation(async () => (await import("../features/import/git.js")).importGit, {
    ...importing("commit"),
    summary: "Add everybody's commits of this repository, or of all that your agents worked in",
    examples: ["import git", "import git ~/code --since 1y"],
    options: importGitOptions,
  }),
  /** Imports Claude Code's memory files, CLAUDE.md and AGENTS.md, once for each version of their text. */
  importMemories: operation(async () => (await import("../features/import/memories.js")).importMemories, {
    ...importing("memory file"),
    summary: "Add Claude Code's memory files, CLAUDE.md and AGENTS.md",
    examples: ["import memories", "import memories notes/AGENTS.md"],
  }),
  /** Imports the prompt history of Claude Code and Codex, which outlives their transcripts. */
  importPrompts: operation(async () => (await import("../features/import/prompts.js")).importPrompts, {
    ...importing("prompt"),
    summary: "Add the clients' prompt history, which outlives their transcripts",
    examples: ["import prompts --dry-run"],
  }),
  /** Imports Session Cartographer's main log and side logs, from their folder or from one file. */
  importCartographer: operation(
    async () => (await import("../features/import/cartographer.js")).importCartographer,
    {
      ...importing("event"),
      summary: "Add the event logs of Session Cartographer",
      examples: ["import cartographer", "import cartographer ~/Documents/dev"],
    },
  ),
  /** Keeps the observations, summaries and prompts of a claude-mem database as events. The path is the database or its folder. */
  importClaudeMem: operation(
    async () => (await import("../features/graph/claude-mem/import.js")).importClaudeMem,
    {
      ...importing("record"),
      effect: "extends",
      summary: "Add the observations, summaries and prompts of claude-mem",
      examples: ["import claude-mem --dry-run", "import claude-mem ~/backup/claude-mem.db"],
    },
  ),
};
