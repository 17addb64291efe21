import { importText, logText } from "@backtrail/memory/internal/text";
import type { Command, Flag } from "../args/command.js";

const log: Command = {
  name: "log",
  summary: "Add an event, from flags or from JSON lines on standard input",
  effect: "writes",
  flags: {
    type: { value: "type", help: "Such as custom_deploy. Default: custom_note" },
    summary: { value: "text", help: "What happened. Without it, standard input is read" },
    project: { value: "name", help: "Default: the project of --cwd" },
    cwd: { value: "dir", help: "Where it happened. Default: here" },
    session: { value: "id", help: "Default: the session of the agent that runs this" },
    "playbook-id": { value: "id", help: "The playbook being followed. Default: BACKTRAIL_PLAYBOOK_ID" },
  },
  examples: ['log --type custom_deploy --summary "Shipped 1.2"', "log < events.jsonl"],
  async run(memory, _, options) {
    const isPiped = !("summary" in options) && !process.stdin.isTTY;
    const value = await memory.log({ ...options, lines: isPiped ? process.stdin : undefined });
    const warnings = value.rejected.map(({ line, reason }) => `Line ${line} was not logged. ${reason}`);
    return { value, warnings, text: () => logText(value), ...(warnings.length > 0 && { status: 1 }) };
  },
};

function importer(
  usage: Pick<Command, "name" | "summary" | "examples"> & { flags?: Record<string, Flag> },
  noun: string,
  method: `import${"Git" | "Memories" | "Prompts" | "Cartographer"}`,
): Command {
  return {
    ...usage,
    operand: "path",
    count: [0, 1],
    effect: "writes",
    flags: { ...usage.flags, "dry-run": { help: "Count what would be added, and add nothing" } },
    async run(memory, _, options, { operands: [path] }) {
      const value = await memory[method](path, options);
      return { value, warnings: value.warnings, text: () => importText(value, noun) };
    },
  };
}

const imports = [
  importer(
    {
      name: "import git",
      summary: "Add the commits of a repository, or of all that your agents worked in",
      flags: {
        since: { value: "time", help: "From 2026-03-01, 7d, 3mo, last week, ..." },
        project: { value: "name", type: "list", help: "Only this project, or those of this alias" },
        limit: { value: "n", type: "number", help: "The most commits of each repository (default 500)" },
      },
      examples: ["import git", "import git ~/code --since 1y"],
    },
    "commit",
    "importGit",
  ),
  importer(
    {
      name: "import memories",
      summary: "Add Claude Code's memory files, CLAUDE.md and AGENTS.md",
      examples: ["import memories", "import memories notes/AGENTS.md"],
    },
    "memory file",
    "importMemories",
  ),
  importer(
    {
      name: "import prompts",
      summary: "Add the clients' prompt history, which outlives their transcripts",
      examples: ["import prompts --dry-run"],
    },
    "prompt",
    "importPrompts",
  ),
  importer(
    {
      name: "import cartographer",
      summary: "Add the event logs of Session Cartographer",
      examples: ["import cartographer", "import cartographer ~/Documents/dev"],
    },
    "event",
    "importCartographer",
  ),
];

const hook: Command = {
  name: "hook",
  summary: "Log what a client's hook reports on standard input",
  effect: "standalone",
  flags: { refresh: { help: "Be the background refresh that a session's start or end launches" } },
  examples: ["hook < payload.json"],
  async run(options, { env }) {
    const { runHook, runRefresh } = await import("@backtrail/plugin");
    const setting = { env, cli: process.argv[1] ?? "" };
    await ("refresh" in options ? runRefresh(setting) : runHook(setting));
    return undefined;
  },
};

export const recordingCommands: Command[] = [log, ...imports, hook];
