import { fileURLToPath } from "node:url";
import { type Display, indented, shellWord } from "@backtrail/memory/operations";
import type { InstallOptions, InstallResult } from "@backtrail/plugin";
import { toggle } from "@backtrail/schema/options";
import packageJson from "../../package.json" with { type: "json" };
import type { Printed, StandaloneCommand } from "../args/command.js";

const STATUS: Readonly<Record<string, string>> = {
  planned: "would run",
  missing: "not on PATH, so left alone",
};

const FOR_CLIENTS = {
  operands: [{ name: "claude|codex|copilot", isOptional: true }],
  options: { dryRun: toggle("Only show the commands that would be run") },
} as const;

export const install: StandaloneCommand = {
  ...FOR_CLIENTS,
  name: "install",
  summary: "Add the plugin to a client, or to each one on PATH",
  examples: ["install", "install codex --dry-run", "install --recall"],
  options: { ...FOR_CLIENTS.options, recall: toggle("Turn on hints from history in config.json") },
  async run({ operands: [client], options: { dryRun, recall } }, { env }) {
    const cli = { folder: fileURLToPath(new URL(".", import.meta.url)), version: packageJson.version };
    const value = await (await import("@backtrail/plugin")).install(cli, {
      client,
      dryRun,
      recall,
      env,
    } as InstallOptions);
    return printed(value, `${dryRun ? "Would write" : "Wrote"} the plugin to ${value.folder}`);
  },
};

export const uninstall: StandaloneCommand = {
  ...FOR_CLIENTS,
  name: "uninstall",
  summary: "Take the plugin out again, and keep all history",
  examples: ["uninstall", "uninstall copilot"],
  async run({ operands: [client], options: { dryRun } }, { env }) {
    const value = await (await import("@backtrail/plugin")).uninstall({
      client,
      dryRun,
      env,
    } as InstallOptions);
    return printed(value, "All history is kept.");
  },
};

function printed(value: InstallResult, heading: string): Printed {
  const hasFailed = value.clients.some(({ status }) => status === "failed");
  return { value, hasFailed, text: (display) => installText(value, heading, display) };
}

function hintsLine(hints: readonly string[], dryRun: boolean): string {
  return hints.length > 0
    ? `Hints from history ${dryRun ? "would be" : "are"} on for: ${hints.join(", ")}.`
    : "Hints from history are off: `backtrail recall --replay` previews them, and `backtrail install --recall` turns them on.";
}

function installText(
  { clients, todo, hints, dryRun }: InstallResult,
  heading: string,
  { style }: Display,
): string {
  const lines = clients.flatMap(({ title, status, commands, error, todo }) => [
    `${style.bold(title)}: ${error ? style.warning(status) : (STATUS[status] ?? status)}`,
    ...(status === "planned" ? commands.map((words) => `  ${words.map(shellWord).join(" ")}`) : []),
    ...(error ? [indented(error, 2)] : []),
    ...todo.map((step) => `  To do: ${step}`),
  ]);
  return [heading, ...lines, ...todo, ...(hints ? [hintsLine(hints, dryRun)] : [])].join("\n");
}
