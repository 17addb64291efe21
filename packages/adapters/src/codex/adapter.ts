import { join } from "node:path";
import type { TranscriptAdapter } from "../contract.js";
import { jsonFacts } from "../parsing/documents.js";
import { objectOf } from "../parsing/fields.js";
import { neverThrowing } from "../parsing/parser.js";
import { decodeCodex } from "./decode.js";
import { accepts, excerptFacts, identify } from "./layout.js";
import { CodexParser } from "./parser.js";

/** Reads Codex's folder: `$CODEX_HOME`, else `~/.codex`. */
export const codexAdapter: TranscriptAdapter = {
  id: "codex",
  globalKeys: false,
  sessionVariable: "CODEX_THREAD_ID",
  root: (env, home) => env.CODEX_HOME || join(home, ".codex"),
  accepts,
  identify,
  createParser: (stream, saved) => new CodexParser(stream, saved),
  decode: neverThrowing(decodeCodex),
  readDocument: (_stream, text) => jsonFacts(text, null, excerptFacts),
  fields: {
    links: ["ordinal"],
    freeForm: ["review_output"],
    opening: "session_meta",
    sessionOf: ({ type, payload }) => (type === "session_meta" ? objectOf(payload).id : undefined),
  },
  loadClient: async () => (await import("./client.js")).client,
};
