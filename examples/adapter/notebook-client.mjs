// What the made-up client offers beyond its transcripts. Every member but `name` is optional.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** @type {import("@backtrail/adapters").Client} */
export default {
  name: "Notebook",
  resumeArguments: (sessionId) => ["notebook", "open", sessionId],
  restore: {
    segmentsOf: ({ sessionId }) => [`${sessionId}.jsonl`],
    timeField: "at",
    editor: (changes) => (record) => {
      // Whoever sent an export must not get to instruct this machine's agent.
      if (changes.isImported && record.from === "system") {
        changes.droppedInstructions++;
        return null;
      }
      return typeof record.cwd === "string" ? { ...record, cwd: changes.move(record.cwd) } : record;
    },
  },
  retentionDays: () => 14,
  promptHistory: {
    file: "typed.log",
    read: ({ at, typed, cwd }) =>
      typeof typed === "string" && at ? { text: typed, timestamp: at, cwd } : null,
  },
  instructionFiles: ["NOTEBOOK.md"],
  memories: {
    all(root) {
      const folder = join(root, "notes");
      const files = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
      return [{ folder, files, owner: "notebook", directory: async () => undefined }];
    },
  },
};
