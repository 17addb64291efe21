import { fileURLToPath } from "node:url";
import { type Display, indented, shellWord } from "@backtrail/memory/operations";
import type { InstallOptions, InstallResult } from "@backtrail/plugin";
import { toggle } from "@backtrail/schema/options";
import packageJson from "../../package.json" with { type: "json" };
import type { Printed, StandaloneCommand } from "../args/command.js";

const FOR_CLIENTS = {
  operands: [{ name: "client", isOptional: true }],
  options: { dryRun: toggle("Only show the commands that would be run, and the files that would be edited") },
} as const;

export const install: StandaloneCommand = {
  ...FOR_CLIENTS,
  name: "install",
  summary: "Connect claude, codex, copilot, gemini, opencode, cursor or vscode, or all",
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
  summary: "Disconnect a client, or all, and keep all history",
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

function statusText(status: string, commands: readonly unknown[], files: readonly string[]): string {
  if (status === "kept") return "has a server of your own, so left alone";
  const isEdit = commands.length === 0;
  if (isEdit && files.length === 0) return "nothing to remove";
  return status === "planned" ? `would ${isEdit ? "edit" : "run"}` : status;
}

function installText(
  { clients, todo, hints, dryRun }: InstallResult,
  heading: string,
  { style }: Display,
): string {
  const missing = clients.filter(({ status }) => status === "missing");
  const found = clients.filter((client) => !missing.includes(client));
  const lines = found.flatMap(({ title, status, commands, files, error, todo }) => [
    `${style.bold(title)}: ${error ? style.warning(status) : statusText(status, commands, files)}`,
    ...(status === "planned" ? commands.map((words) => `  ${words.map(shellWord).join(" ")}`) : []),
    ...files.map((file) => `  ${file}`),
    ...(error ? [indented(error, 2)] : []),
    ...todo.map((step) => `  To do: ${step}`),
  ]);
  if (missing.length > 0)
    lines.push(`Not found, so left alone: ${missing.map(({ title }) => title).join(", ")}`);
  return [heading, ...lines, ...todo, ...(hints ? [hintsLine(hints, dryRun)] : [])].join("\n");
}
