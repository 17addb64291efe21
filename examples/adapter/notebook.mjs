// An adapter for a made-up client that keeps ~/.notebook/<session>.jsonl, with lines such as
//   {"at": "2026-05-04T09:00:00Z", "from": "user", "text": "Why is the build slow?", "cwd": "/home/dev/shop"}
// To use it, put {"adapters": ["/path/to/notebook.mjs"]} in config.json. It needs no dependency.
import { createHash } from "node:crypto";
import { join } from "node:path";

function decode({ from, text }) {
  if (typeof text !== "string") return [];
  const said = text.toWellFormed();
  if (from === "user") return [{ type: "prompt", text: said, author: "human" }];
  return from === "agent" ? [{ type: "reply", text: said }] : [];
}

function createParser({ sessionId }, saved) {
  const state = saved ? JSON.parse(saved) : { turn: -1, records: 0 };
  return {
    save: () => JSON.stringify(state),
    push(record) {
      const [part] = decode(record);
      if (!part) return [{ type: "skipped", reason: "malformed-record" }];
      const events = [];
      if (state.records++ === 0 && typeof record.cwd === "string")
        events.push({ type: "facts", agentId: null, facts: { cwd: record.cwd } });
      if (part.type === "prompt" || state.turn < 0) {
        const unknown = { position: null, gitBranch: null, model: null };
        events.push({ type: "turn", agentId: null, turn: ++state.turn, own: false, ...unknown });
      }
      const key = createHash("sha256")
        .update(`${sessionId} ${state.records} ${part.text}`)
        .digest()
        .readUIntBE(0, 6);
      const timestamp = (typeof record.at === "string" && Date.parse(record.at)) || null;
      return [
        ...events,
        { type: "part", part, slot: 0, agentId: null, turn: state.turn, recordId: null, key, timestamp },
      ];
    },
  };
}

/** @type {import("@backtrail/adapters").TranscriptAdapter} */
export default {
  id: "notebook",
  globalKeys: false,
  sessionVariable: "",
  root: (env, home) => env.NOTEBOOK_HOME || join(home, ".notebook"),
  accepts: ([name], isDirectory) => !isDirectory && name.endsWith(".jsonl"),
  identify: (_root, [name]) => [
    { sessionId: name.slice(0, -".jsonl".length), role: "main", format: "lines" },
  ],
  createParser,
  decode,
  readDocument: () => [],
  loadClient: async () => (await import("./notebook-client.mjs")).default,
};
