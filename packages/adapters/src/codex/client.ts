import { join } from "node:path";
import type { Client } from "../client.js";
import { PLUGIN, settingsText } from "../parsing/settings.js";
import { typedPrompt } from "../parsing/typed-prompt.js";
import { restore } from "./restore.js";

const PLUGIN_TABLE = new RegExp(`^\\s*\\[\\s*plugins\\s*\\.\\s*["']${PLUGIN}["']\\s*\\]`);

export const client: Client = {
  name: "Codex",
  resumeArguments: (sessionId) => ["codex", "resume", sessionId],
  resumeWarning: (sessionId, path) =>
    /[/\\]archived_sessions[/\\]/.test(path)
      ? `Codex has archived it. Run \`codex unarchive ${sessionId}\` first.`
      : undefined,
  restore,
  plugin: {
    isInstalled(root) {
      const tables = settingsText(join(root, "config.toml")).split(/^(?=\s*\[)/m);
      return /^\s*enabled\s*=\s*true\b/m.test(tables.find((table) => PLUGIN_TABLE.test(table)) ?? "");
    },
    install: "backtrail install codex",
    activate: "Start a new session, and trust the hooks when it asks",
  },
  promptHistory: {
    file: "history.jsonl",
    read: (record) => (typeof record.text === "string" ? typedPrompt(record, record.text) : null),
  },
  instructionFiles: ["AGENTS.md", "AGENTS.override.md"],
};
