import type { Client } from "../client.js";
import { numberOf, objectOf } from "../parsing/fields.js";
import { pluginInSettings, settingsOf } from "../parsing/settings.js";
import { typedPrompt } from "../parsing/typed-prompt.js";
import { memories } from "./memories.js";
import { restore } from "./restore.js";

const DEFAULT_RETENTION_DAYS = 30;

export const client: Client = {
  name: "Claude Code",
  resumeArguments: (sessionId) => ["claude", "--resume", sessionId],
  restore,
  retentionDays: (root) => numberOf(settingsOf(root).cleanupPeriodDays) ?? DEFAULT_RETENTION_DAYS,
  plugin: pluginInSettings("claude"),
  promptHistory: {
    file: "history.jsonl",
    read(record) {
      if (typeof record.display !== "string") return null;
      const whole = record.display.replace(/\[Pasted text #(\d+)[^\]\n]*\]/g, (placeholder, number) => {
        const { content } = objectOf(Object(record.pastedContents)[number]);
        return typeof content === "string" ? content : placeholder;
      });
      return typedPrompt(record, whole);
    },
  },
  instructionFiles: ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"],
  memories,
};
