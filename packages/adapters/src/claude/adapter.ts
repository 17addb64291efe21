import { join } from "node:path";
import type { TranscriptAdapter } from "../contract.js";
import { objectOf } from "../parsing/fields.js";
import { neverThrowing } from "../parsing/parser.js";
import { decodeClaude } from "./decode.js";
import { movedTo } from "./directory.js";
import { accepts, identify } from "./layout.js";
import { ClaudeParser } from "./parser.js";
import { readDocument } from "./side-files.js";

/** Reads Claude Code's folder: `$CLAUDE_CONFIG_DIR`, else `~/.claude`. */
export const claudeAdapter: TranscriptAdapter = {
  id: "claude",
  globalKeys: true,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  root: (env, home) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
  accepts,
  identify,
  movedTo,
  createParser: (stream, saved) => new ClaudeParser(stream, saved),
  decode: neverThrowing(decodeClaude),
  readDocument,
  fields: {
    links: ["parentUuid"],
    freeForm: ["toolUseResult", "trackedFileBackups"],
    sessionOf: ({ forkedFrom }) => objectOf(forkedFrom).sessionId,
  },
  loadClient: async () => (await import("./client.js")).client,
};
