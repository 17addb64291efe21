import { statSync } from "node:fs";
import { join } from "node:path";
import type { TranscriptAdapter } from "../contract.js";
import { factEvents } from "../parsing/documents.js";
import { stringOf } from "../parsing/fields.js";
import { neverThrowing } from "../parsing/parser.js";
import { headRecords } from "../reading/head.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeGemini } from "./decode.js";
import { chatLines, isSuperseded, readChat } from "./document.js";
import { GeminiParser } from "./parser.js";
import { directoryOf } from "./project.js";

function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  const [top, , chats = "chats"] = segments;
  if (top !== "tmp" || chats !== "chats") return false;
  if (isDirectory) return segments.length <= 4;
  return segments.length >= 4 && /^[^.].*\.jsonl?$/.test(segments.at(-1) ?? "");
}

function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const path = join(root, ...segments);
  const isDocument = path.endsWith(".json");
  const records = isDocument ? readChat(path) : headRecords(path);
  let header: TranscriptRecord | undefined;
  for (const record of records) {
    header ??= record;
    if (!stringOf(record.sessionId)) continue;
    header = record;
    break;
  }
  if (!header || (isDocument && isSuperseded(path, header))) return [];

  const id = stringOf(header.sessionId) ?? (segments.at(-1) ?? "").replace(/\.jsonl?$/, "");
  const [, project = "", , parent = "", below] = segments;
  const { mtimeMs, size } = statSync(path);
  const form = {
    format: "lines",
    ...(isDocument && { assembled: { modifiedAt: Math.floor(mtimeMs), size } }),
  } as const;
  if (below !== undefined) return [{ sessionId: parent, role: `agent/${id}`, ...form }];
  const main: StreamIdentity = { sessionId: id, role: "main", ...form };
  // No transcript names its directory, so that is archived beside it.
  const excerpt = directoryOf(root, project, path);
  return excerpt ? [main, { sessionId: id, role: "side/directory", format: "text", excerpt }] : [main];
}

/** Reads Gemini CLI's folder: `.gemini` in `$GEMINI_CLI_HOME`, else in the home directory. */
export const geminiAdapter: TranscriptAdapter = {
  id: "gemini",
  globalKeys: false,
  sessionVariable: "",
  root: (env, home) => join(env.GEMINI_CLI_HOME || home, ".gemini"),
  accepts,
  identify,
  assemble: (path) => readChat(path).flatMap(chatLines),
  createParser: (stream, saved) => new GeminiParser(stream, saved),
  decode: neverThrowing(decodeGemini),
  readDocument: (_stream, text) => factEvents(null, { cwd: stringOf(text) }),
  loadClient: async () => ({ name: "Gemini CLI", resumeArguments: (id) => ["gemini", "--resume", id] }),
};
