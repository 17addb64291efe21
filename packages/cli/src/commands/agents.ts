import { fileURLToPath } from "node:url";
import type { StatsOptions, TaskOptions } from "@backtrail/memory";
import { counted } from "@backtrail/memory/internal/text";
import type { InstallOptions, InstallResult } from "@backtrail/plugin";
import packageJson from "../../package.json" with { type: "json" };
import type { Command, Reply, StandaloneCommand } from "../args/command.js";
import { historyStatsText } from "../text/history-stats.js";
import { installText } from "../text/install.js";
import { FILTER_FLAGS } from "./filters.js";

const FOR_CLIENTS = {
  operand: "claude|codex|copilot",
  count: [0, 1],
  effect: "standalone",
  flags: { "dry-run": { help: "Only show the commands that would be run" } },
} as const;

function installReply(value: InstallResult, heading: string): Reply {
  const hasFailed = value.clients.some(({ status }) => status === "failed");
  return {
    value,
    text: (display) => installText(value, heading, display),
    status: hasFailed ? 1 : undefined,
  };
}

const install: StandaloneCommand = {
  ...FOR_CLIENTS,
  name: "install",
  summary: "Add the plugin to a client, or to each one on PATH",
  examples: ["install", "install codex --dry-run"],
  async run({ dryRun }: InstallOptions, { env, operands: [client] }) {
    const cli = { folder: fileURLToPath(new URL(".", import.meta.url)), version: packageJson.version };
    const value = await (await import("@backtrail/plugin")).install(cli, { client, dryRun, env });
    return installReply(value, `${dryRun ? "Would write" : "Wrote"} the plugin to ${value.folder}`);
  },
};

const uninstall: StandaloneCommand = {
  ...FOR_CLIENTS,
  name: "uninstall",
  summary: "Take the plugin out again, and keep all history",
  examples: ["uninstall", "uninstall copilot"],
  async run({ dryRun }: InstallOptions, { env, operands: [client] }) {
    const value = await (await import("@backtrail/plugin")).uninstall({ client, dryRun, env });
    return installReply(value, "All history is kept.");
  },
};

const mcp: Command = {
  name: "mcp",
  summary: "Serve history to an agent over MCP, on stdin and stdout",
  effect: "standalone",
  flags: {},
  examples: ["mcp"],
  async run(_, { env }) {
    await (await import("@backtrail/mcp")).serveMcp({ env });
    return undefined;
  },
};

const stats: Command = {
  name: "stats",
  summary: "Sum up history by project, provider and day, and how it is recalled",
  effect: "reads",
  flags: FILTER_FLAGS,
  examples: ["stats", "stats --project shop-api --since 30d --json"],
  async run(memory, _, options: StatsOptions & TaskOptions) {
    const value = await memory.stats(options);
    const { unreadable } = value.recall;
    const warnings =
      unreadable > 0 ? [`${counted(unreadable, "line")} of state/usage.jsonl could not be read.`] : [];
    return { value, warnings, text: (display) => historyStatsText(value, display) };
  },
};

export const agentCommands: Command[] = [install, uninstall, mcp, stats];
