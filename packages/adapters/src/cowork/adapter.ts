import { join } from "node:path";
import { claudeAdapter } from "../claude/adapter.js";
import type { TranscriptAdapter } from "../contract.js";
import { applicationData } from "../folders.js";
import { adapted } from "./decode.js";
import { accepts, identify } from "./layout.js";
import { foldersOfTranscript, TASK_ROLE, taskEvents } from "./task.js";

const SESSIONS = "Claude/local-agent-mode-sessions";
/** Windows redirects a packaged app's data. The name's ending stands for the publisher, so it is the same everywhere. */
const PACKAGED = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming";

/** Reads the Cowork tasks of Claude Desktop, each of which runs Claude Code with a folder of its own. */
export const coworkAdapter: TranscriptAdapter = {
  id: "cowork",
  globalKeys: true,
  sessionVariable: "",
  root: (env, home, platform = process.platform) => join(applicationData({ env, home, platform }), SESSIONS),
  otherRoots: (env, home, platform) =>
    platform === "win32"
      ? [join(env.LOCALAPPDATA || join(home, "AppData", "Local"), PACKAGED, SESSIONS)]
      : [],
  sharesRoot: true,
  accepts,
  identify,
  movedTo: (path) => foldersOfTranscript(path)?.[0],
  foldersOf: foldersOfTranscript,
  createParser(stream, saved) {
    const parser = claudeAdapter.createParser(stream, saved);
    return {
      push: (record) =>
        parser
          .push(record)
          .map((event) => (event.type === "part" ? { ...event, part: adapted(event.part) } : event)),
      save: () => parser.save(),
    };
  },
  decode: (record) => claudeAdapter.decode(record).map(adapted),
  readDocument: (stream, text) =>
    stream.role === TASK_ROLE ? taskEvents(text) : claudeAdapter.readDocument(stream, text),
  fields: claudeAdapter.fields,
  loadClient: async () => ({
    name: "Claude Cowork",
    resumeHint: "A task runs inside Claude Desktop, so open it from the list of tasks there.",
  }),
};
