import { join, sep } from "node:path";
import type { TranscriptAdapter } from "../contract.js";
import { editorUserFolders, type UserSystem } from "../folders.js";
import { jsonFacts } from "../parsing/documents.js";
import { stringOf } from "../parsing/fields.js";
import { neverThrowing } from "../parsing/parser.js";
import { decodeCline } from "./decode.js";
import { ClineParser } from "./parser.js";
import { acceptsSession, sessionFileOf, sessionLines, sessionStreams } from "./session-files.js";
import { acceptsTask, isTaskFile, taskFileOf, taskLines, taskStreams } from "./task-files.js";

const CLINE = "saoudrizwan.claude-dev";
const ROO = "rooveterinaryinc.roo-cline";

function storageOf(extension: string, system: UserSystem): string[] {
  return editorUserFolders(system, { forks: true }).map((user) =>
    [user, "globalStorage", extension].join(sep),
  );
}

/** Roo Code began as a copy of Cline, and its tasks still have the same files. */
const shared = {
  sessionVariable: "",
  // Checkpoints, which are copies of whole workspaces, lie beside the history.
  sharesRoot: true,
  createParser: (stream, saved) => new ClineParser(stream, saved),
  decode: neverThrowing(decodeCline),
  readDocument: (_stream, text) =>
    jsonFacts(text, null, ({ title, branch, interactive }) => ({
      title: stringOf(title),
      gitBranch: stringOf(branch),
      isHeadless: interactive === false,
    })),
  fields: { ids: ["id"], links: ["ts", "forkedFrom"], opening: "session" },
} satisfies Partial<TranscriptAdapter>;

/** Reads Cline's sessions and tasks: in `$CLINE_DATA_DIR` or `~/.cline/data`, and in the editors' storage. */
export const clineAdapter: TranscriptAdapter = {
  ...shared,
  id: "cline",
  globalKeys: true,
  root: (env, home) => env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, ".cline"), "data"),
  otherRoots: (env, home, platform) => [
    ...(env.CLINE_SESSION_DATA_DIR ? [env.CLINE_SESSION_DATA_DIR] : []),
    ...storageOf(CLINE, { env, home, platform }),
  ],
  accepts: (segments, isDirectory) =>
    acceptsTask(segments, isDirectory) || acceptsSession(segments, isDirectory),
  ownerOf: (segments) => (segments[0] === "tasks" ? taskFileOf : sessionFileOf)(segments),
  identify: (root, segments) =>
    (segments[0] === "tasks" ? taskStreams : sessionStreams)(join(root, ...segments)),
  assemble: (path, stream) => (isTaskFile(path) ? taskLines : sessionLines)(path, stream),
  loadClient: async () => ({
    name: "Cline",
    resumeArguments: (id, path) => (isTaskFile(path) ? undefined : ["cline", "--id", id]),
    resumeHint: "Open the task from Cline's history.",
  }),
};

/** Reads Roo Code's tasks, in the editors' storage and in that of its command line. */
export const rooAdapter: TranscriptAdapter = {
  ...shared,
  id: "roo",
  globalKeys: false,
  root: (env, home, platform = process.platform) => storageOf(ROO, { env, home, platform })[0] ?? "",
  otherRoots: (env, home, platform) => [
    ...storageOf(ROO, { env, home, platform }),
    join(home, ".vscode-mock", "global-storage"),
  ],
  accepts: acceptsTask,
  ownerOf: taskFileOf,
  identify: (root, segments) => taskStreams(join(root, ...segments)),
  assemble: taskLines,
  loadClient: async () => ({ name: "Roo Code", resumeHint: "Open the task from Roo Code's history." }),
};
