import { join } from "node:path";
import type { TranscriptAdapter } from "../contract.js";
import { namedFolder } from "../folders.js";
import { objectOf } from "../parsing/fields.js";
import { neverThrowing } from "../parsing/parser.js";
import { decodeQwen } from "./decode.js";
import { accepts, identify, readDocument, resumeWarning } from "./layout.js";
import { QwenParser } from "./parser.js";

/** Reads Qwen Code's folder: `$QWEN_HOME`, else `~/.qwen`, and also `$QWEN_RUNTIME_DIR`. */
export const qwenAdapter: TranscriptAdapter = {
  id: "qwen",
  globalKeys: true,
  sessionVariable: "QWEN_CODE_SESSION_ID",
  root: (env, home) => namedFolder(env.QWEN_HOME, home) ?? join(home, ".qwen"),
  otherRoots: (env, home) => [namedFolder(env.QWEN_RUNTIME_DIR, home) ?? []].flat(),
  accepts,
  identify,
  createParser: (stream, saved) => new QwenParser(stream, saved),
  decode: neverThrowing(decodeQwen),
  readDocument,
  fields: {
    ids: ["uuid"],
    links: ["parentUuid", "provenance", "titleSource"],
    freeForm: ["args", "uiEvent", "resultDisplay", "snapshot", "snapshots"],
    sessionOf: ({ forkedFrom }) => objectOf(forkedFrom).sessionId,
  },
  loadClient: async () => ({
    name: "Qwen Code",
    resumeArguments: (id) => ["qwen", "--resume", id],
    resumeWarning,
  }),
};
