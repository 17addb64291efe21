import { statSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "@backtrail/schema/files";
import type { TranscriptAdapter } from "../contract.js";
import { editorUserFolders } from "../folders.js";
import { neverThrowing } from "../parsing/parser.js";
import { isRecent } from "../reading/whole.js";
import type { StreamIdentity } from "../stream.js";
import { decodeVsCode } from "./decode.js";
import { chatLines } from "./lines.js";
import { VsCodeParser } from "./parser.js";
import { workspaceFolders } from "./workspace.js";

const CHAT = /^([^.].*)\.jsonl?$/;

/** Other extensions keep much in these folders, logins included, so only the folders of chats are entered. */
function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  const wanted =
    segments[0] === "globalStorage"
      ? ["globalStorage", "emptyWindowChatSessions"]
      : ["workspaceStorage", segments[1], "chatSessions"];
  const folders = isDirectory ? segments : segments.slice(0, -1);
  if (!folders.every((name, at) => name === wanted[at])) return false;
  return isDirectory || (folders.length === wanted.length && CHAT.test(segments.at(-1) ?? ""));
}

function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const path = join(root, ...segments);
  const { mtimeMs, size } = statSync(path);
  // A snapshot is left behind when its chat moves to a log, and is then read as the start of that log.
  const log = path.endsWith(".json") ? statOf(`${path}l`) : null;
  if (log?.size && log.mtimeMs >= mtimeMs) return [];
  const sessionId = CHAT.exec(segments.at(-1) ?? "")?.[1] ?? "";
  // Only reading the whole chat would tell whether its last reply has ended, so any recent one may still grow.
  const isUnderway = isRecent(mtimeMs);
  const assembled = {
    modifiedAt: Math.floor(mtimeMs),
    size,
    isUnderway,
    revision: `${size}.${mtimeMs}.${isUnderway}`,
  };
  return [{ sessionId, role: "main", format: "lines", assembled }];
}

/** Reads the chats in the `User` folder of VS Code and of each of its variants. */
export const vscodeAdapter: TranscriptAdapter = {
  id: "vscode",
  globalKeys: true,
  sessionVariable: "",
  root: (env, home, platform = process.platform) => editorUserFolders({ env, home, platform })[0],
  otherRoots: (env, home, platform) => editorUserFolders({ env, home, platform }),
  sharesRoot: true,
  accepts,
  identify,
  assemble: chatLines,
  foldersOf: workspaceFolders,
  createParser: (stream, saved) => new VsCodeParser(stream, saved),
  decode: neverThrowing(decodeVsCode),
  readDocument: () => [],
  fields: { ids: ["id"], freeForm: ["piece"] },
  loadClient: async () => ({
    name: "VS Code",
    resumeHint: "Open its folder in VS Code, and choose it from the list of chats.",
  }),
};
