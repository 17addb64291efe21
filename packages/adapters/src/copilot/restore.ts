import type { Restorer } from "../client.js";
import { fieldsOf, isMasked, replaceStrings } from "../restoring/editing.js";

/** The system prompt, the logged requests that repeat it, and what the user once allowed. */
const INSTRUCTS = /^(?:system\.message$|model\.|session\.permissions_|permission\.)/;
const SIGNED = ["reasoningOpaque", "reasoningBlocks", "encryptedContent"];

export const restore: Restorer = {
  segmentsOf({ sessionId, role }) {
    const name = role === "main" ? "events.jsonl" : role === "side/workspace.yaml" ? "workspace.yaml" : null;
    return name === null ? null : ["session-state", sessionId, name];
  },

  rewindsByCutting: true,

  continuation(earlier) {
    let last = earlier.at(-1)?.id;
    const hasStart = earlier.some(({ type }) => type === "session.start");
    return ({ type, id, parentId }) => {
      if (hasStart && type === "session.start") return null;
      const change = parentId === undefined || parentId === last ? undefined : { parentId: last };
      last = id;
      return change;
    };
  },

  editor(changes) {
    const dropped = new Map<unknown, unknown>();
    return (record) => {
      const data = fieldsOf(record.data);
      if (dropped.has(record.parentId)) record.parentId = dropped.get(record.parentId);
      if (changes.isImported && INSTRUCTS.test(String(record.type))) {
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
