import { indented, shellWord } from "@backtrail/memory/internal/text";
import type { InstallResult } from "@backtrail/plugin";
import type { Display } from "../args/command.js";

const STATUS: Readonly<Record<string, string>> = {
  planned: "would run",
  missing: "not on PATH, so left alone",
};

/** What `install` or `uninstall` did, after a first line of its own. */
export function installText({ clients, todo }: InstallResult, heading: string, { style }: Display): string {
  const lines = clients.flatMap(({ title, status, commands, error, todo }) => [
    `${style.bold(title)}: ${error ? style.warning(status) : (STATUS[status] ?? status)}`,
    ...(status === "planned" ? commands.map((words) => `  ${words.map(shellWord).join(" ")}`) : []),
    ...(error ? [indented(error, 2)] : []),
    ...todo.map((step) => `  To do: ${step}`),
  ]);
  return [heading, ...lines, ...todo].join("\n");
}
