import { join } from "node:path";
import { statOf } from "@backtrail/schema/files";
import type { TranscriptAdapter } from "../contract.js";
import { neverThrowing } from "../parsing/parser.js";
import { assembledFrom } from "../reading/whole.js";
import type { StreamIdentity } from "../stream.js";
import { decodeCursor } from "./decode.js";
import { transcriptFolders, transcriptLines } from "./lines.js";
import { CursorParser } from "./parser.js";

const TRANSCRIPT = /^([^.].*)\.(?:jsonl|txt)$/;

function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  const [top, , transcripts = "agent-transcripts", ...below] = segments;
  if (top !== "projects" || transcripts !== "agent-transcripts") return false;
  const folders = isDirectory ? below : below.slice(0, -1);
  if (folders.length > 2 || (folders[1] ?? "subagents") !== "subagents") return false;
  return isDirectory || TRANSCRIPT.test(below.at(-1) ?? "");
}

function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const path = join(root, ...segments);
  const id = TRANSCRIPT.exec(segments.at(-1) ?? "")?.[1] ?? "";
  const [parent = "", subagents] = segments.slice(3, -1);
  // The client goes on with a chat in a file of its newest layout, which holds the earlier turns too.
  const folder = join(root, ...segments.slice(0, subagents ? -1 : 3));
  const newestFirst = [".jsonl", ".txt"].flatMap((end) => [
    join(folder, id, id + end),
    join(folder, id + end),
  ]);
  const newer = newestFirst.slice(0, Math.max(newestFirst.indexOf(path), 0));
  if (newer.some((each) => statOf(each)?.size)) return [];

  const form = assembledFrom([path]);
  return [
    subagents
      ? { sessionId: parent, role: `agent/${id}`, ...form }
      : { sessionId: id, role: "main", ...form },
  ];
}

/** Reads the agent transcripts of Cursor's editor and CLI: `$CURSOR_DATA_DIR`, else `~/.cursor`. */
export const cursorAdapter: TranscriptAdapter = {
  id: "cursor",
  globalKeys: false,
  sessionVariable: "CURSOR_CONVERSATION_ID",
  root: (env, home) => env.CURSOR_DATA_DIR || join(home, ".cursor"),
  sharesRoot: true,
  accepts,
  identify,
  assemble: transcriptLines,
  foldersOf: transcriptFolders,
  createParser: (stream, saved) => new CursorParser(stream, saved),
  decode: neverThrowing(decodeCursor),
  readDocument: () => [],
  fields: { links: ["position"], guessesParent: true },
  loadClient: async () => ({
    name: "Cursor",
    resumeArguments: (id) => ["cursor-agent", "--resume", id],
    resumeWarning: () =>
      "Cursor's CLI resumes only the chats that it began. Open a chat of the editor from the editor's history.",
  }),
};
