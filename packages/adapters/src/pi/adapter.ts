import { join } from "node:path";
import type { TranscriptAdapter } from "../contract.js";
import { namedFolder } from "../folders.js";
import { neverThrowing } from "../parsing/parser.js";
import { decodePi } from "./decode.js";
import { accepts, identify, ownIdOf } from "./layout.js";
import { PiParser } from "./parser.js";

/** Reads pi's folder: `$PI_CODING_AGENT_DIR`, else `~/.pi/agent`, and also `$PI_CODING_AGENT_SESSION_DIR`. */
export const piAdapter: TranscriptAdapter = {
  id: "pi",
  // An entry's id has only eight digits, and is made up when pi upgrades an old file.
  globalKeys: false,
  sessionVariable: "PI_SESSION_ID",
  root: (env, home) => namedFolder(env.PI_CODING_AGENT_DIR, home) ?? join(home, ".pi", "agent"),
  otherRoots: (env, home) => [namedFolder(env.PI_CODING_AGENT_SESSION_DIR, home) ?? []].flat(),
  accepts,
  identify,
  createParser: (stream, saved) => new PiParser(stream, saved),
  decode: neverThrowing(decodePi),
  readDocument: () => [],
  fields: {
    links: ["stopReason"],
    freeForm: ["details", "data", "sections", "nestedCalls"],
    opening: "session",
  },
  loadClient: async () => ({ name: "pi", resumeArguments: (id) => ["pi", "--session", ownIdOf(id)] }),
};
