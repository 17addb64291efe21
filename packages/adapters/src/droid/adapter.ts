import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ThreadFacts } from "@backtrail/schema";
import type { TranscriptAdapter } from "../contract.js";
import { jsonFacts } from "../parsing/documents.js";
import { arrayOf, objectOf, stringOf, totalOf } from "../parsing/fields.js";
import { neverThrowing } from "../parsing/parser.js";
import { headRecords } from "../reading/head.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeDroid } from "./decode.js";
import { DroidParser } from "./parser.js";

const FILE = /^([^.]+)\.(jsonl|settings\.json)$/;
const SETTINGS = "side/settings";

/** Older clients keep sessions directly in `sessions`, and newer ones in a folder for each directory. */
function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  if (segments[0] !== "sessions") return false;
  return isDirectory ? segments.length <= 2 : FILE.test(segments.at(-1) ?? "");
}

function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const [, id = "", extension] = FILE.exec(segments.at(-1) ?? "") ?? [];
  const folder = join(root, ...segments.slice(0, -1));
  const [start] = headRecords(join(folder, `${id}.jsonl`));
  if (!start) return [];
  const caller = stringOf(start.callingSessionId);
  const sessionId = caller ? topmost(folder, [id, caller]) : id;
  if (extension === "jsonl") return [{ sessionId, role: caller ? `agent/${id}` : "main", format: "lines" }];
  return [{ sessionId, role: caller ? `${SETTINGS}/${id}` : SETTINGS, format: "json" }];
}

/** The session at the top of a chain of callers, as far as their files lie in this folder. */
function topmost(folder: string, chain: readonly string[]): string {
  const id = chain.at(-1) ?? "";
  const path = join(folder, `${id}.jsonl`);
  const [start] = /^[\w-]+$/.test(id) && existsSync(path) ? headRecords(path) : [];
  const caller = stringOf(start?.callingSessionId);
  return caller && !chain.includes(caller) ? topmost(folder, [...chain, caller]) : id;
}

function settingsFacts({ tokenUsage, model, tags }: TranscriptRecord): ThreadFacts {
  const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = objectOf(tokenUsage);
  const tokens = {
    input: totalOf(inputTokens, cacheReadTokens, cacheCreationTokens),
    output: totalOf(outputTokens),
    cacheRead: totalOf(cacheReadTokens),
    cacheWrite: totalOf(cacheCreationTokens),
  };
  return {
    model: stringOf(model),
    isHeadless: arrayOf(tags).some((tag) => objectOf(tag).name === "exec"),
    tokens: tokens.input || tokens.output ? tokens : undefined,
  };
}

/** Reads Factory Droid's folder: `.factory` in `$FACTORY_HOME_OVERRIDE`, else in the home directory. */
export const droidAdapter: TranscriptAdapter = {
  id: "droid",
  globalKeys: true,
  sessionVariable: "",
  root: (env, home) => join(env.FACTORY_HOME_OVERRIDE || home, ".factory"),
  accepts,
  identify,
  createParser: (stream, saved) => new DroidParser(stream, saved),
  decode: neverThrowing(decodeDroid),
  readDocument: ({ role }, text) => jsonFacts(text, role.slice(SETTINGS.length + 1) || null, settingsFacts),
  fields: { ids: ["id"], links: ["parent", "visibility", "reason", "summaryKind"], opening: "session_start" },
  loadClient: async () => ({ name: "Factory Droid", resumeArguments: (id) => ["droid", "--resume", id] }),
};
