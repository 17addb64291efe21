import { type Client, fieldsOf, isMasked, replaceStrings } from "./client.js";

const SIGNED = ["reasoningOpaque", "reasoningBlocks", "encryptedContent"];

export const copilot: Client = {
  resumeArguments: (sessionId) => ["copilot", `--resume=${sessionId}`],

  segmentsOf: ({ sessionId, role }) => [
    "session-state",
    sessionId,
    role === "main" ? "events.jsonl" : role.slice("side/".length),
  ],

  editor(changes) {
    const dropped = new Map<unknown, unknown>();
    return (record) => {
      const data = fieldsOf(record.data);
      if (dropped.has(record.parentId)) record.parentId = dropped.get(record.parentId);
      if (
        changes.isImported &&
        /^(?:system\.message$|session\.permissions_|permission\.)/.test(String(record.type))
      ) {
        changes.droppedInstructions++;
        dropped.set(record.id, record.parentId);
        return null;
      }
      if (/^session\.(?:start|resume|context_changed)$/.test(String(record.type)))
        replaceStrings(data, changes.move, ["context", "cwd", "gitRoot"]);
      // The plain text stays. Without its signed forms it is shown, but never sent.
      if (
        SIGNED.some((name) => data[name]) &&
        isMasked([data.reasoningText, ...SIGNED.map((name) => data[name])])
      ) {
        changes.droppedThinking++;
        for (const name of SIGNED) delete data[name];
      }
      return record;
    };
  },

  editDocument: (text, { move }) =>
    text.replace(/^(cwd|git_root): (["']?)(.*)\2$/gm, (line, name: string, _quote, path: string) =>
      move(path) === path ? line : `${name}: ${JSON.stringify(move(path))}`,
    ),
};
